//! Runs every code block of the README and the manual as a doctest.

#[cfg(doctest)]
macro_rules! pages {
    ($($name:ident: $path:literal,)*) => {$(
        #[doc = include_str!($path)]
        mod $name {}
    )*};
}

#[cfg(doctest)]
pages! {
    readme: "../README.md",
    crate_readme: "../ecs-core/README.md",
    tutorial: "tutorial.md",
    tutorial_2: "tutorial-2.md",
    world: "world.md",
    components: "components.md",
    queries: "queries.md",
    systems: "systems.md",
    schedules: "schedules.md",
    stages: "stages.md",
    following_links: "following-links.md",
    determinism: "determinism.md",
    links: "links.md",
    observers: "observers.md",
    families: "families.md",
    events: "events.md",
    behaviours: "behaviours.md",
    composing: "composing.md",
    templates: "templates.md",
    template_files: "template-files.md",
    saves: "saves.md",
    save_format: "save-format.md",
    streaming: "streaming.md",
    by_name: "by-name.md",
    explorer: "explorer.md",
    multiplayer: "multiplayer.md",
    skirmish: "skirmish.md",
    wasm: "wasm.md",
    compile_errors: "compile-errors.md",
    coming_from: "coming-from.md",
    performance: "performance.md",
    compatibility: "compatibility.md",
    testing: "testing.md",
    architecture: "architecture.md",
}
