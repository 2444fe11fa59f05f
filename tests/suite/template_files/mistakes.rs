//! What a person is told about a file that is wrong.

use super::*;
use crate::support::assert_error;

#[derive(Component, Serialize)]
struct HalfDerived;

fn mistakes(text: &str, format: Format) -> Vec<String> {
    Templates::parse(text, format).unwrap_err().iter().map(Error::to_string).collect()
}

/// The only mistake in a template that has these components.
#[track_caller]
fn mistake_in(components: &str, format: Format) -> String {
    let found = mistakes(&format!("{{ \"t\": {{ \"components\": {{\n{components}\n}} }} }}"), format);
    assert_eq!(found.len(), 1, "{found:#?}");
    found[0].replace("template `t`, ", "")
}

#[test]
fn the_kept_sample_has_every_mistake_reported_at_once() {
    let error = Templates::load(sample("mistakes.json")).unwrap_err();
    let told = error.to_string().replace(&sample("mistakes.json").display().to_string(), "mistakes.json");
    assert_eq!(told + "\n", std::fs::read_to_string(sample("mistakes.txt")).unwrap().replace('\r', ""));
}

#[test]
fn a_mistake_says_where_it_is() {
    let error = Templates::parse(
        "{\"é\": {\"children\": {\"c\": {\"components\": {\n\t\"Kit\": {\"size\": {\"widht\": 1}}}}}}}",
        Format::Json,
    )
    .unwrap_err();
    let Error::InFile { mistake, .. } = error else { panic!("{error}") };
    let named = [mistake.template, mistake.component, mistake.field].map(Option::unwrap);
    assert_eq!((mistake.line, mistake.column, named), (2, 19, ["é/c", "Kit", "size.widht"].map(String::from)));
}

#[test]
fn a_wrong_value_names_its_cause() {
    for (components, told) in [
        (
            r#""Vitality": "50""#,
            "column 13: component `Vitality`: expected a whole number from 0 to 4294967295, found the text \"50\"; remove the quotes",
        ),
        (r#""Vitality": -1"#, "found `-1`"),
        (r#""Vitality": 1.5"#, "found `1.5`"),
        (r#""Vitality": 1.00000000000000000001"#, "found `1.00000000000000000001`"),
        (r#""Vitality": 4294967296"#, "found `4294967296`"),
        (r#""Vitality": null"#, "found no value"),
        (r#""Vitality": {}"#, "its value is missing"),
        (r#""Site": {"x": 1e39, "y": 0}"#, "field `x`: `1e39` is too large for an f32"),
        (r#""Site": {"X": 1, "y": 0}"#, "upper and lower case matter: did you mean `x`?"),
        (r#""Site": {"x": 1, "y": 0, "x": 2}"#, "column 26: `x` is given twice"),
        (r#""Site": [1, 2]"#, "expected an object of `x`, `y`, found a list"),
        (r#""Site": {"x": 1,5, "y": 0}"#, "decimals take a point"),
        (r#""vitality": 1"#, "upper and lower case matter: did you mean `Vitality`?"),
        (r#""Vitality": 1, "Stamina": 2"#, "given twice, under two names"),
        (r#""Kit": {"type": 1, "kind": 2}"#, "`type` is given twice, under two names"),
        (r#""Kit": {"prices": {"one": 1}}"#, "as a key, found \"one\""),
        (r#""Mood": "idle""#, "did you mean `Idle`?"),
        (r#""Mood": "Fleeing""#, "`Fleeing` needs its values"),
        (r#""Mood": {"Between": [1, 2, 3]}"#, "expected 2 values, found 3"),
        (r#""Title": Ada"#, "expected text in quotes, found the word `Ada`"),
        (r#""Title": 'Ada'"#, "double quotes"),
        (r#""Title": “Ada”"#, "straight double quotes"),
        (r#""Title": "C:\maps""#, "write `\\\\` for a backslash"),
        (r#""Earthling": false"#, "since it has no fields"),
        (r#""Wields": "3v1""#, "expected an entity: \"@owner\""),
        (r#""Wields": "@onwer""#, "did you mean `owner`?"),
        (r#""HalfDerived": {}"#, "needs `#[derive(Clone, Deserialize)]`"),
        (
            r#""Flat": {"level": 1, "reach": 1, "size": {"width": 1, "height": 1}, "bonsu": 1}"#,
            "column 69: component `Flat`, field `bonsu`: unknown field `bonsu`; did you mean `bonus`?",
        ),
        (
            r#""Flat": {"level": 1, "reach": "1", "size": {"width": 1, "height": 1}}"#,
            "column 31: component `Flat`, field `reach`: expected a number, found the text \"1\"; remove the quotes",
        ),
        (r#""Damage": {"type": "fire", "heat": 1, "spred": 1}"#, "did you mean `spread`?"),
        (r#""Damage": {"type": "Fire", "heat": 1}"#, "did you mean `fire`?"),
    ] {
        for format in [Format::Json, Format::Ron] {
            let found = mistake_in(components, format);
            assert!(found.starts_with("line 2, ") && found.contains(told), "{components}: {found}");
        }
    }
    assert!(mistake_in(r#""Site": Extent(x: 1, y: 2)"#, Format::Ron).contains("found `Extent(..)`"));
}

#[test]
fn the_name_of_a_struct_is_not_misread_where_serde_does_not_tell_the_type() {
    in_files! {
        #[serde(tag = "type")]
        enum Freight { Loose { pad: Padding, mood: Mood }, Boxed { size: Extent } }
        #[derive(Default)]
        #[serde(default)]
        struct Padding { depth: u8 }
    }
    let loose = |pad| format!("Freight: (type: Loose, pad: {pad}, mood: Hunting(range: 1, patience: 2))");
    let found = mistake_in(&loose("Padding(depth: 5)"), Format::Ron);
    assert_eq!(
        found,
        "line 2, column 29: component `Freight`: a struct cannot give its name here; leave out `Padding`"
    );
    let found = mistake_in("Freight: (type: Boxed, size: Extent(width: 1, height: 2))", Format::Ron);
    assert!(found.contains("if `Extent` is a struct, leave out its name"), "{found}");

    let set = Templates::parse(&format!("{{t: (components: {{ {} }})}}", loose("(depth: 5)")), Format::Ron).unwrap();
    let mood = Mood::Hunting { range: 1.0, patience: 2 };
    assert_eq!(value::<Freight>(&set, "t"), Freight::Loose { pad: Padding { depth: 5 }, mood });
}

#[test]
fn a_repeated_key_is_named_whatever_its_type() {
    in_files! {
        struct Tiles(BTreeMap<(u8, u8), u8>);
    }
    for (tiles, format, told) in [
        (
            "Tiles: {(1, 2): 1, (2, 1): 1, (1,2): 3}",
            Format::Ron,
            "column 31: component `Tiles`: `(1, 2)` is given twice",
        ),
        ("Tiles: [[[1, 2], 1], [[1, 2], 3]]", Format::Json, "column 23: component `Tiles`: `[1, 2]` is given twice"),
    ] {
        let found = mistake_in(tiles, format);
        assert!(found.contains(told), "{found}");
    }
}

#[test]
fn a_broken_file_says_what_broke_it() {
    for (text, told) in [
        ("{ \"a\": {", "line 1, column 8: this `{` is never closed"),
        ("{ \"a\": {} }}", "column 12: expected the end of the file"),
        ("{ \"a\": {}\n  \"b\": {} }", "line 1, column 10: a `,` is missing here"),
        ("{ \"a\": {},, }", "expected a value, found `,`"),
        ("{ \"a\": { ] }", "expected a value, found `]`"),
        ("{ \"a: {} }", "column 3: this text has no closing quote"),
        ("\"a\": {}", "must stand between `{` and `}`"),
        ("[]", "expected templates by name"),
        ("# units\n{}", "a comment starts with `//`"),
        ("{ /* a", "never closed with `*/`"),
        ("{\n<<<<<<< HEAD\n}", "merge conflict"),
        ("{\0\"\0", "not UTF-8"),
    ] {
        let found = mistakes(text, Format::Json);
        assert!(found.len() == 1 && found[0].contains(told), "{text}: {found:?}");
    }
}

#[test]
fn a_cycle_is_printed() {
    let text = r#"{ "a": { "parent": "b" }, "b": { "children": { "gun": { "parent": "c" } } }, "c": { "parent": "a" }, "d": { "parent": "d" }, "e": { "parent": "a" } }"#;
    let expected = [
        "line 1, column 20: template `a`: this is a cycle: `a` inherits from `b`, which has a child `gun` from `c`, which inherits from `a`; break it",
        "line 1, column 119: template `d`: this is a cycle: `d` inherits from `d`; break it",
    ];
    assert_eq!(mistakes(text, Format::Json), expected);
}

#[test]
fn a_file_past_a_limit_is_refused() {
    let chain = |count: usize, link: &str| {
        let links = (1..=count).map(|index| {
            format!("\"t{index}\": {}", link.replace('#', &format!("{{\"parent\": \"t{}\"}}", index - 1)))
        });
        Templates::parse(&format!("{{\"t0\": {{}}, {}}}", links.collect::<Vec<_>>().join(",")), Format::Json)
    };
    assert_eq!(chain(1_000, "#").unwrap().len(), 1_001);
    assert_eq!(chain(20_000, "#").unwrap_err().iter().count(), 1);
    assert_error(chain(1_001, "#"), "template `t1001`: its parents and children are more than 1000 deep");
    assert_error(chain(3_000, r#"{"children": {"a": #}}"#), "more than 1000 deep");
    assert_error(
        chain(100, r#"{"children": {"a": #, "b": #}}"#),
        "template `t19`: it expands to over 1000000 entities",
    );
    for bracket in ["[", "{\"a\":", "(", "Some("] {
        assert_error(Templates::parse(&bracket.repeat(100_000), Format::Ron), "nested more than 256 deep");
    }
    assert_error(Templates::parse(&" ".repeat((64 << 20) + 1), Format::Json), "at most 64 MiB");
}

#[test]
fn a_small_file_cannot_take_memory_without_end() {
    assert_eq!(mistakes(&format!("[{}]", "1 ".repeat(100_000)), Format::Json).len(), 1_000);

    // The heirs replace the text, so that this test need not hold what the limit allows.
    let base = format!(r#""base": {{"components": {{"Title": "{}"}}}}"#, "x".repeat(1 << 20));
    let heirs: String =
        (0..2_000).map(|heir| format!(r#", "t{heir}": {{"parent": "base", "components": {{"Title": ""}}}}"#)).collect();
    assert_error(Templates::parse(&format!("{{{base}{heirs}}}"), Format::Json), "over 1 GiB of inherited values");
}

#[test]
fn a_type_that_holds_itself_cannot_overflow_the_stack() {
    in_files!(
        struct Endless(Option<Box<Endless>>);
    );
    assert!(mistake_in(r#""Endless": 1"#, Format::Json).contains("nested more than 100 deep"));
}
