//! The variants of `Error`, their fields, and which mistake gives which.

use std::io;
use std::path::PathBuf;

use crate::*;

#[derive(Component)]
#[required(Position)]
#[excludes(Frozen)]
struct Runner;

/// Defines `variant`, which names an error's variant, and compiles only if each field has its type.
macro_rules! variants {
    ($($Variant:ident { $($field:ident: $Type:ty),* })*) => {
        fn variant<T>(outcome: Outcome<T>) -> &'static str {
            match outcome {
                $(Err(Error::$Variant { $($field,)* .. }) => {
                    $(let _: $Type = Exactly::itself($field);)*
                    stringify!($Variant)
                })*
                _ => "",
            }
        }
    };
}

type Name = &'static str;

variants! {
    DeadEntity { entity: Entity }
    MissingComponent { entity: Entity, component: Name }
    MissingRequirement { entity: Option<Entity>, component: Name, required: Name }
    StillRequired { entity: Entity, component: Name, required_by: Name }
    Excluded { entity: Option<Entity>, component: Name, excluded: Name }
    RepeatedComponent { entity: Option<Entity>, component: Name }
    LinkCycle { entity: Entity, target: Entity, component: Name }
    DuplicateValue { component: Name, holder: Option<Entity> }
    UnknownFamily {}
    UnknownObserver {}
    CascadeCut { generations: usize, observer: Name }
    UnknownComponent { name: String }
    AmbiguousComponent { name: String, paths: Vec<Name> }
    MissingResource { resource: Name }
    MissingNonSend { value: String }
    QueryMismatch { entity: Entity, query: Name }
    RepeatedEntity { entity: Entity }
    NotSingle { query: Name, count: usize }
    InvalidSystem { system: Name, reason: String }
    OrderingCycle { systems: Vec<Name> }
    NothingDiscovered { path: String }
    InvalidSetting { setting: Name, reason: String }
    WrongWorld {}
    SystemFailed { system: Name, entity: Option<Entity>, message: String }
    InSystem { system: Name, error: Box<Error> }
    MissingTrait { name: Name, derive: Name }
    NotRegistered { name: Name, kind: Name }
    CannotWrite { name: Name, reason: String }
    TransientRequired { component: Name, required: Name }
    UnknownTemplate { name: String, suggestion: Option<String> }
    InvalidTemplate { reason: String }
    InvalidField { field: String, reason: String }
    InFile { mistake: Box<Mistake> }
    InvalidSave { reason: String }
    Io { path: Option<PathBuf>, kind: io::ErrorKind, message: String }
    Several { errors: Vec<Error> }
}

#[test]
fn a_refused_change_has_its_variant() {
    let mut world = World::new();
    let runner = world.spawn((Runner, Position::default(), StableId(1)));
    assert_eq!(variant(world.despawn(Entity::DANGLING)), "DeadEntity");
    assert_eq!(variant(world.remove::<Health>(runner)), "MissingComponent");
    assert_eq!(variant(world.try_spawn(Runner)), "MissingRequirement");
    assert_eq!(variant(world.remove::<Position>(runner)), "StillRequired");
    assert_eq!(variant(world.insert(runner, Frozen)), "Excluded");
    assert_eq!(variant(world.try_spawn((Frozen, Frozen))), "RepeatedComponent");
    assert_eq!(variant(world.insert(runner, ChildOf(runner))), "LinkCycle");
    assert_eq!(variant(world.try_spawn(StableId(1))), "DuplicateValue");
    assert_eq!(variant(world.remove_by_name(runner, "Nobody")), "UnknownComponent");
    assert_eq!(variant(world.resource_scope(|_, _: &mut Score| ())), "MissingResource");
    assert_eq!(variant(world.query::<&Health>().get(runner)), "QueryMismatch");
    assert_eq!(variant(world.query::<&Health>().single()), "NotSingle");
    assert_eq!(variant(world.query_mut::<&mut Position>().get_many_mut([runner; 2])), "RepeatedEntity");
    assert_eq!(variant(world.snapshot()), "MissingTrait");

    let (family, observer) = (world.add_family(Matcher::new()), world.on(|_: &Ping, _, _| {}));
    assert_eq!(variant(World::new().remove_family(family)), "UnknownFamily");
    assert_eq!(variant(World::new().unobserve(observer)), "UnknownObserver");
}

#[test]
fn a_failed_schedule_has_its_variant() -> Outcome {
    #[system]
    fn fail() -> Result<(), &'static str> {
        Err("no")
    }
    #[system(after = fail)]
    fn starve(_: Res<Score>) {}
    let (mut world, both) = (World::new(), || Schedule::builder().with::<(fail, starve)>());
    assert_eq!(variant(Schedule::discover(&mut world, "nowhere")), "NothingDiscovered");
    assert_eq!(variant(both().threads(0).build(&mut world)), "InvalidSetting");
    assert_eq!(variant(both().configure::<fail>(|fail| fail.rate(0)).build(&mut world)), "InvalidSystem");
    assert_eq!(variant(both().configure::<fail>(|fail| fail.after::<starve>()).build(&mut world)), "OrderingCycle");

    let mut schedule = both().build(&mut world)?;
    assert_eq!(variant(schedule.run(&mut World::new(), SECOND)), "WrongWorld");
    let error = schedule.run(&mut world, SECOND).unwrap_err();
    let each: std::slice::Iter<'_, Error> = error.iter();
    gives(each.map(|one| variant::<()>(Err(one.clone()))), &["SystemFailed", "InSystem"]);
    assert_eq!(((&error).into_iter().count(), variant::<()>(Err(error))), (2, "Several"));
    Ok(())
}

#[test]
fn a_bad_file_has_its_variant() {
    let mut world = World::new();
    assert_eq!(variant(Templates::new().spawn("nobody", &mut world)), "UnknownTemplate");
    assert_eq!(variant(Template::new().with(Health(1)).set("z", 1)), "InvalidField");
    assert_eq!(variant(world.load(&b"no save"[..], Format::Binary)), "InvalidSave");
    assert_eq!(variant(world.load_file("no/such/file.sav")), "Io");

    let error =
        Templates::parse_files([("a.json", r#"{ "a": { "components": { "Position": { "z": 1 } } } }"#)]).unwrap_err();
    let first: Option<&Mistake> = error.mistakes().next();
    let Mistake { file, line, column, template, component, field, message, .. } = first.unwrap().clone();
    is::<(Option<PathBuf>, usize, usize)>((file, line, column), (Some("a.json".into()), 1, 40));
    is::<[Option<String>; 3]>([template, component, field], ["a", "Position", "z"].map(|name| Some(name.into())));
    assert!(error.to_string().contains(String::as_str(&message)));
    assert_eq!(variant::<()>(Err(error)), "InFile");
}
