//! What a template gets from its parents, its defaults and its mods.

use super::*;
use crate::support::assert_error;

#[test]
fn the_kept_samples_spawn_what_they_always_have() {
    let expected = std::fs::read_to_string(sample("spawned.txt")).unwrap().replace('\r', "");
    for name in ["units.json", "units.ron"] {
        assert_eq!(spawned(&Templates::load(sample(name)).unwrap()), expected, "{name}");
    }
}

#[test]
fn fields_merge_over_the_parents_and_then_the_default() {
    let set = json(
        r#"{ "late": { "parent": "middle", "components": { "Kit": { "size": { "height": 3 }, "spare": { "width": 6 }, "kind": 2 } } },
             "middle": { "parent": "base", "components": { "Kit": { "tags": ["b"], "prices": { "2": 2 } } } },
             "base": { "components": { "Kit": { "size": { "width": 1 }, "spare": { "width": 4, "height": 5 },
                                                "tags": ["a"], "prices": { "1": 1 }, "type": 1 } } },
             "bare": { "parent": "late", "components": { "Kit": { "spare": null } } } }"#,
    );
    let (size, spare) = (Extent { width: 1, height: 3 }, Some(Extent { width: 6, height: 5 }));
    let late = Kit { size, spare, tags: vec!["b".into()], prices: [(2, 2.0)].into(), sort: 2 };
    assert_eq!(value::<Kit>(&set, "late"), late);
    assert_eq!(value::<Kit>(&set, "bare"), Kit { spare: None, ..late });
}

#[test]
fn a_variant_replaces_its_parents_however_it_is_tagged() {
    let base = r#""base": { "components": { "Mood": { "Hunting": { "range": 1, "patience": 2 } },
        "Damage": { "type": "fire", "heat": 1, "spread": 2 }, "Order": { "t": "Go", "c": { "speed": 1, "stealthy": true } } } }"#;
    let heir = |components: &str| {
        Templates::parse(
            &format!(r#"{{ {base}, "heir": {{ "parent": "base", "components": {{ {components} }} }} }}"#),
            Format::Json,
        )
    };
    let set = heir(r#""Mood": "Idle", "Damage": { "type": "fire", "heat": 3 }, "Order": { "t": "Stop" }"#).unwrap();
    assert_eq!(
        (value(&set, "heir"), value(&set, "heir"), value(&set, "heir")),
        (Mood::Idle, Damage::Fire { heat: 3, spread: None }, Order::Stop)
    );
    assert_error(heir(r#""Mood": { "Hunting": { "range": 5 } }"#), "`patience` is missing");
    assert_error(heir(r#""Damage": { "type": "frost" }"#), "`heat` is missing");
}

#[test]
fn flattened_fields_merge_too() {
    let set = json(
        r#"{ "base": { "components": { "Flat": { "level": 1, "reach": 2, "size": { "width": 3, "height": 4 } } } },
             "heir": { "parent": "base", "components": { "Flat": { "size": { "height": 5 } } } } }"#,
    );
    assert_eq!(
        value::<Flat>(&set, "heir"),
        Flat { level: 1, rest: Inner { reach: 2.0, size: Extent { width: 3, height: 5 }, bonus: 0 } }
    );
}

#[test]
fn a_variant_beside_a_flatten_replaces_its_parents() {
    in_files! {
        struct Trap { harm: Damage, #[serde(flatten)] size: Extent }
    }
    let set = json(
        r#"{ "base": { "components": { "Trap": { "harm": { "type": "fire", "heat": 1, "spread": 2 }, "width": 3, "height": 4 } } },
             "heir": { "parent": "base", "components": { "Trap": { "harm": { "type": "fire", "heat": 5 } } } } }"#,
    );
    let expected = Trap { harm: Damage::Fire { heat: 5, spread: None }, size: Extent { width: 3, height: 4 } };
    assert_eq!(value::<Trap>(&set, "heir"), expected);
}

#[test]
fn an_empty_object_changes_nothing_and_without_starts_afresh() {
    let set = json(
        r#"{ "base": { "components": { "Vitality": 5, "Earthling": {}, "Extent": { "width": 1, "height": 2 } } },
             "heir": { "parent": "base", "without": ["Earthling", "Extent"], "components": { "Stamina": {}, "Extent": { "width": 3 }, "Kit": {} } } }"#,
    );
    assert_eq!(
        (value(&set, "heir"), value(&set, "heir"), value(&set, "heir")),
        (Vitality(5), Extent { width: 3, height: 0 }, Kit::default())
    );
    assert!(!set.get("heir").unwrap().has::<Earthling>());
}

#[test]
fn an_abstract_template_may_be_incomplete_and_cannot_be_spawned() {
    let set = json(
        r#"{ "half": { "abstract": true, "components": { "Site": { "x": 7 }, "Title": {} } },
             "walker": { "abstract": true, "components": { "Walker": {} } },
             "whole": { "parent": "half", "components": { "Site": { "y": 8 }, "Title": "t" } } }"#,
    );
    assert_eq!(value::<Site>(&set, "whole"), Site { x: 7.0, y: 8.0 });
    let (mut world, heir) = (World::new(), Template::new().parent(set.get("half").unwrap()).without::<Title>());
    assert_error(set.spawn("half", &mut world), "`half` is abstract");
    assert_error(heir.spawn(&mut world), "only some fields of `Site`");
    heir.spawn_with(&mut world, Site { x: 0.0, y: 0.0 }).unwrap();
}

#[test]
fn each_instance_links_to_its_own_relatives() {
    let set = json(
        r#"{ "rifle": { "components": { "CarriedBy": "@owner" }, "children": { "scope": { "components": { "CarriedBy": "@root" } } } },
             "unit": { "components": { "Wields": "@gun" },
                       "children": { "dog": { "components": { "Wields": "@gun" } }, "gun": { "parent": "rifle" } } } }"#,
    );
    let mut world = World::new();
    for unit in set.get("unit").unwrap().spawn_batch(&mut world, 2).unwrap() {
        let [dog, gun, scope] = world.descendants::<ChildOf>(unit).collect::<Vec<_>>()[..] else {
            panic!("three descendants")
        };
        assert!(world.sources::<Wields>(gun).eq([unit, dog]) && world.sources::<CarriedBy>(unit).eq([gun, scope]));
    }
    assert_error(set.spawn("rifle", &mut world), "only be spawned as a child");
}

#[test]
fn a_child_is_patched_replaced_or_removed_by_its_name() {
    let set = json(
        r#"{ "hat": { "components": { "Title": "hat" } },
             "base": { "children": { "a": { "components": { "Site": { "x": 1, "y": 1 } } }, "b": { "components": { "Vitality": 1 } }, "c": {} } },
             "heir": { "parent": "base", "children": { "a": { "components": { "Site": { "y": 2 } } }, "b": { "parent": "hat" }, "c": null } } }"#,
    );
    let [("a", a), ("b", b)] = set.get("heir").unwrap().children().collect::<Vec<_>>()[..] else {
        panic!("two children")
    };
    assert_eq!((a.get(), b.has::<Title>(), b.has::<Vitality>()), (Some(&Site { x: 1.0, y: 2.0 }), true, false));
}

#[test]
fn a_mod_patches_a_template_and_its_heirs() {
    let mut set = Templates::load(sample("units.json")).unwrap();
    let before = set.clone();
    set.overlay_text(
        r#"{ "unit": (components: { "Site": (x: 99) }, without: ["Mood"]), "extra": (parent: "alien") }"#,
        Format::Ron,
    )
    .unwrap();
    assert_eq!((value(&set, "extra"), value(&before, "alien")), (Site { x: 99.0, y: 3.0 }, Site { x: 10.0, y: 3.0 }));
    assert!(!set.get("unit").unwrap().has::<Mood>());
    assert_error(
        set.overlay_text(r#"{ "unit": { "components": { "Site": { "x": 1, "z": 2 } } } }"#, Format::Json),
        "unknown field `z`",
    );
    assert_eq!(value::<Site>(&set, "unit").x, 99.0);
}

#[test]
fn the_text_of_a_set_means_the_same_and_still_inherits() {
    let patch = r#"{ "render": { "components": { "Site": { "x": 5 } } }, "unit": { "components": { "Kit": { "size": { "width": 8 } } } } }"#;
    for (source, format) in
        ["units.json", "units.ron"].into_iter().flat_map(|source| [(source, Format::Json), (source, Format::Ron)])
    {
        let mut set = Templates::load(sample(source)).unwrap();
        set.overlay_text(r#"{ "alien": { "components": { "Kit": { "kind": 4 } } } }"#, Format::Json).unwrap();
        let text = set.to_text(format).unwrap();
        let mut again = Templates::parse(&text, format).unwrap();
        assert_eq!((spawned(&again), again.to_text(format).unwrap().len()), (spawned(&set), text.len()), "{text}");
        assert!(format == Format::Ron || serde_json::from_str::<serde_json::Value>(&text).is_ok());
        [&mut set, &mut again].into_iter().for_each(|set| set.overlay_text(patch, Format::Json).unwrap());
        assert_eq!(spawned(&again), spawned(&set), "{text}");
    }
    assert_error(Templates::new().to_text(Format::Binary), "JSON or RON");
}

#[test]
fn the_text_of_a_set_leaves_out_what_has_been_replaced() {
    in_files! {
        struct Stock(BTreeMap<String, u8>);
        #[derive(Default)]
        #[serde(default)]
        struct Slack { gap: u8 }
        struct MaybeSlack(Option<Slack>);
    }
    let base = r#"{ "t": { "components": { "Kit": { "prices": { "1": 1 }, "type": 1, "size": { "width": 1 } }, "Stock": { "a": 1 },
                                           "Damage": { "type": "fire", "heat": 1, "spread": 2 }, "MaybeSlack": null } },
                    "u": { "parent": "t", "components": { "Stock": [], "MaybeSlack": { "$some": {} } } } }"#;
    let patch = r#"{ "t": { "components": { "Kit": { "prices": { "2": 2 }, "kind": 2, "size": { "height": 2 } },
                                            "Damage": { "type": "frost", "heat": 3 } } } }"#;
    let mut set = json(base);
    set.overlay_text(patch, Format::Json).unwrap();
    for format in [Format::Json, Format::Ron] {
        let again = Templates::parse(&set.to_text(format).unwrap(), format).unwrap();
        let kit = Kit { size: Extent { width: 1, height: 2 }, prices: [(2, 2.0)].into(), sort: 2, ..Kit::default() };
        assert_eq!((value(&again, "t"), value(&again, "t")), (kit, Damage::Frost { heat: 3 }));
        assert_eq!((value(&again, "u"), value(&again, "u")), (Stock([].into()), MaybeSlack(Some(Slack { gap: 0 }))));
    }
}

#[test]
fn the_resource_spawns_by_name() {
    #[system(manual)]
    fn raid(mut commands: Commands, mut deferred: Deferred) {
        let alien = commands.spawn_named("alien", Vitality(1));
        commands.insert(alien, Title("first".into()));
        deferred.spawn_named("alein", ());
    }
    let mut world = World::new();
    assert_error(world.spawn_named("alien", ()), "no resource `Templates`");
    world.insert_resource(Templates::load(sample("units.json")).unwrap());
    assert_error(world.run_system::<raid>(), "no template is named `alein`; did you mean `alien`?");
    assert_eq!(
        world.query::<(&Vitality, &Title, &Martian)>().single().map(|(vitality, title, _)| (vitality.0, &*title.0)),
        Ok((1, "first"))
    );
}
