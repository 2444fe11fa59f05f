//! Values that plain text could mislead serde about, in template files and in `Template::set`.

use super::*;
use crate::support::assert_error;

in_files! {
    #[serde(untagged)]
    enum Goal { Place(String), Unit(#[entity_link] Entity) }
    #[serde(untagged)]
    enum Prey { Id(u64), Unit(#[entity_link(skip)] Entity), Name(String) }
    struct Notes(BTreeMap<String, String>);
    struct Plan { goal: Goal, speed: u8 }
}

impl Default for Plan {
    fn default() -> Self {
        Self { goal: Goal::Unit(Entity::DANGLING), speed: 0 }
    }
}

#[test]
fn a_file_of_format_2_can_state_a_type_and_its_text_keeps_that() {
    let set = json(
        r#"{ "t": { "components": { "Goal": { "$entity": "@root" }, "Prey": { "$text": "@root" },
                                    "Notes": { "$map": [["$some", "a"]] } } }, "$format": 2 }"#,
    );
    for set in
        [Format::Json, Format::Ron].map(|format| Templates::parse(&set.to_text(format).unwrap(), format).unwrap())
    {
        let mut world = World::new();
        let root = set.spawn("t", &mut world).unwrap();
        assert_eq!((world.get(root), world.get(root)), (Some(&Goal::Unit(root)), Some(&Prey::Name("@root".into()))));
        assert_eq!((world.get(root), set.len()), (Some(&Notes([("$some".into(), "a".into())].into())), 1));
    }
}

#[test]
fn in_a_file_that_states_no_format_those_are_ordinary_objects() {
    let set = json(r#"{ "t": { "components": { "Notes": { "$text": "a" } } }, "$format": {} }"#);
    assert_eq!((value(&set, "t"), set.len()), (Notes([("$text".into(), "a".into())].into()), 2));
    let unstated = Templates::parse(r#"{ "t": { "components": { "Goal": { "$entity": "@root" } } } }"#, Format::Json);
    assert_error(unstated, "`$entity` states a type only in a file that has `\"$format\": 2`");
}

#[test]
fn a_map_may_have_the_key_of_an_option() {
    in_files! {
        struct Shelves(BTreeMap<String, BTreeMap<String, u8>>);
    }
    let set = json(r#"{ "t": { "components": { "Shelves": { "$some": { "a": 1 } } } } }"#);
    for set in [&set, &json(&set.to_text(Format::Json).unwrap())] {
        assert_eq!(value::<Shelves>(set, "t"), Shelves([("$some".into(), [("a".into(), 1)].into())].into()));
    }
}

#[test]
fn the_text_of_a_set_keeps_two_keys_that_are_spelled_alike() {
    #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
    #[serde(untagged)]
    enum Label {
        Number(u8),
        Text(String),
    }
    in_files! {
        struct Labelled(BTreeMap<Label, u8>);
    }
    let set = json(r#"{ "$format": 2, "t": { "components": { "Labelled": { "$map": [[1, 2], ["1", 3]] } } } }"#);
    let expected = Labelled([(Label::Number(1), 2), (Label::Text("1".into()), 3)].into());
    assert_eq!(value::<Labelled>(&json(&set.to_text(Format::Json).unwrap()), "t"), expected);
}

#[test]
fn the_text_of_a_set_states_a_format_only_if_it_must() {
    assert!(!Templates::load(sample("units.json")).unwrap().to_text(Format::Json).unwrap().contains("$format"));
}

#[test]
fn a_later_format_is_refused() {
    let told = "column 13: the file has format 3, and this program reads formats 1 to 2";
    assert_error(Templates::parse(r#"{"$format": 3, "t": {"novel": 1}}"#, Format::Json), told);
}

#[test]
fn a_placeholder_is_not_taken_for_a_number_when_it_is_spawned() {
    let mut world = World::new();
    let root = json(r#"{ "t": { "components": { "Prey": "@root" } } }"#).spawn("t", &mut world).unwrap();
    assert_eq!(world.get(root), Some(&Prey::Unit(root)));
}

#[test]
fn two_keys_that_name_one_entity_are_refused() {
    in_files! {
        struct Debts(#[entity_link(skip)] BTreeMap<Entity, u8>);
    }
    let set = json(
        r#"{ "inner": { "children": { "c": { "components": { "Debts": { "@root": 1, "@owner": 2 } } } } },
             "outer": { "children": { "c": { "parent": "inner" } } } }"#,
    );
    let mut world = World::new();
    assert_error(set.spawn("inner", &mut world), "in `Debts`, two keys of the map become the same");
    set.spawn("outer", &mut world).unwrap();
    assert_eq!(world.query::<&Debts>().single().unwrap().0.len(), 2);
}

#[test]
fn a_default_and_a_field_that_is_set_keep_their_variants() {
    let set = json(r#"{ "t": { "components": { "Plan": { "speed": 1 } } } }"#);
    let plan = set.get("t").unwrap().clone().set("speed", 2).unwrap();
    assert_eq!(plan.get(), Some(&Plan { speed: 2, ..Plan::default() }));
    let entity = World::new().spawn(());
    for goal in [Goal::Unit(entity), Goal::Place(entity.to_string())] {
        assert_eq!(plan.clone().set("goal", &goal).unwrap().get::<Plan>().unwrap().goal, goal);
    }
}

#[test]
fn a_struct_with_a_flatten_inherits_whatever_it_says_that_it_expects() {
    in_files! {
        #[serde(expecting = "a crate with a size")]
        struct Parcel { weight: u8, #[serde(flatten)] size: Extent }
    }
    let set = json(
        r#"{ "base": { "components": { "Parcel": { "weight": 1, "width": 2, "height": 3 } } },
             "heir": { "parent": "base", "components": { "Parcel": { "width": 4 } } } }"#,
    );
    assert_eq!(value::<Parcel>(&set, "heir"), Parcel { weight: 1, size: Extent { width: 4, height: 3 } });
}

#[test]
fn ron_in_a_json_file_is_recognised() {
    let files = [("units.json", r#"{ "t": (components: {}) }"#)];
    assert_error(Templates::parse_files(files), "units.json:1:8: expected a value, found `(`; this looks like RON");
}
