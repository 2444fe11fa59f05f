//! A text that cannot be parsed gives faults, each at its line and column.

use ecs_format::{Format, Place, TextFile};

/// Each fault of a JSON text, as `line:column: message`.
fn faults(text: impl AsRef<[u8]>) -> Vec<String> {
    let file = TextFile::decode(text.as_ref(), Format::Json);
    let mut faults = Vec::new();
    file.parse(0, &mut faults);
    let describe = |fault: &ecs_format::Fault| {
        let (line, column) = file.locator()(fault.place.unwrap().offset);
        format!("{line}:{column}: {fault}")
    };
    faults.iter().map(describe).collect()
}

#[test]
fn a_missing_comma_is_placed_after_the_item_before_it() {
    assert_eq!(faults("[1\n 2]"), ["1:3: a `,` is missing here"]);
}

#[test]
fn a_repeated_key_is_placed_at_the_repeat() {
    assert_eq!(faults("{a: 1,\n a: 2}"), ["2:2: `a` is given twice; remove one"]);
}

#[test]
fn parsing_goes_on_after_a_missing_comma() {
    assert_eq!(faults("[1 2 3]"), ["1:3: a `,` is missing here", "1:5: a `,` is missing here"]);
}

#[test]
fn an_unclosed_bracket_is_placed_where_it_opens() {
    assert_eq!(faults("{a:\n  [1, 2"), ["2:3: this `[` is never closed; is the file cut short?"]);
}

#[test]
fn an_unclosed_string_is_placed_where_it_opens() {
    assert_eq!(faults("[\"a\n]"), ["1:2: this text has no closing quote"]);
}

#[test]
fn a_wrong_character_comes_with_a_hint() {
    assert_eq!(faults("{a = 1}"), ["1:4: expected `:`, found `=`; use `:`"]);
}

#[test]
fn columns_count_characters_and_not_bytes() {
    assert_eq!(faults("[\"éé\" 1]"), ["1:6: a `,` is missing here"]);
}

#[test]
fn every_kind_of_line_ending_counts_as_one() {
    assert_eq!(faults("[\r\n\r\n\r1 2]"), ["4:2: a `,` is missing here"]);
}

#[test]
fn bytes_that_are_not_utf8_are_placed() {
    let message = "this is not UTF-8 text, nor UTF-16 with a byte-order mark; save the file as UTF-8";
    assert_eq!(faults(b"[\"a\xff\"]"), [format!("1:4: {message}")]);
}

#[test]
fn brackets_beyond_the_limit_are_refused() {
    assert_eq!(faults("[".repeat(257)), ["1:257: brackets are nested more than 256 deep"]);
}

#[test]
fn a_place_names_its_file() {
    let mut faults = Vec::new();
    TextFile::decode(b" [", Format::Json).parse(7, &mut faults);
    assert_eq!(faults[0].place, Some(Place { file: 7, offset: 1 }));
}

#[test]
fn ron_in_a_json_file_is_recognised() {
    for text in ["(a: 1)", "{\"a\": Some(1)}", "#![enable(implicit_some)]\n{\"a\": (b: 1)}", "[1..2]"] {
        assert!(faults(text)[0].contains("this looks like RON"), "{text}");
    }
}

#[test]
fn an_unclosed_attribute_does_not_make_the_file_empty() {
    assert_eq!(faults("#![enable(implicit_some)\n{}"), ["1:1: this `#![` is never closed; is the file cut short?"]);
}

#[test]
fn the_fence_of_a_markdown_block_is_named() {
    assert!(faults("```json\n{}\n```")[0].ends_with("remove the fence of a Markdown code block"));
}
