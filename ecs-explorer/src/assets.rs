//! The page's files, which are built into the crate.

macro_rules! scripts {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("../page/", $name)))),*] };
}

const SCRIPTS: &[(&str, &str)] = scripts![
    "api.js",
    "changes.js",
    "dom.js",
    "entities.js",
    "fields.js",
    "graph.js",
    "inspector.js",
    "main.js",
    "resources.js",
    "schedule.js",
    "store.js",
    "timeline.js",
    "types.js",
    "watches.js",
    "widgets.js"
];

/// The media type and the text of the file at this path.
pub(crate) fn find(path: &str) -> Option<(&'static str, &'static str)> {
    match path {
        "" => Some(("text/html; charset=utf-8", include_str!("../page/index.html"))),
        "style.css" => Some(("text/css; charset=utf-8", include_str!("../page/style.css"))),
        "icon.svg" => Some(("image/svg+xml", include_str!("../page/icon.svg"))),
        _ => SCRIPTS.iter().find(|(name, _)| *name == path).map(|&(_, text)| ("text/javascript; charset=utf-8", text)),
    }
}
