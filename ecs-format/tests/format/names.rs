//! Suggestions for misspelled names, and quotations in messages.

use ecs_format::{advice, clipped, nearest};

#[test]
fn nearest_finds_a_name_with_swapped_letters() {
    assert_eq!(nearest("widht", ["height", "width"]), Some("width"));
}

#[test]
fn nearest_ignores_case_and_separators() {
    assert_eq!(nearest("MaxHP", ["max_hp"]), Some("max_hp"));
}

#[test]
fn nearest_prefers_fewer_edits() {
    assert_eq!(nearest("position", ["apositions", "positions"]), Some("positions"));
}

#[test]
fn nearest_breaks_a_tie_by_sorting() {
    assert_eq!(nearest("cat", ["hat", "bat"]), Some("bat"));
}

#[test]
fn nearest_allows_one_edit_for_three_characters() {
    assert_eq!([nearest("ab", ["ax"]), nearest("abc", ["abx"]), nearest("abc", ["axx"])], [None, Some("abx"), None]);
}

#[test]
fn nearest_allows_at_most_three_edits() {
    assert_eq!(nearest("abcdefghijklmno", ["abcdefghijkxxxx"]), None);
}

#[test]
fn nearest_does_not_compare_a_very_long_name() {
    let name = "a".repeat(321);
    assert_eq!(nearest(&name, [name.as_str()]), None);
}

#[test]
fn advice_points_out_the_wrong_case() {
    assert_eq!(advice("WIDTH", ["width"]), "; upper and lower case matter: did you mean `width`?");
}

#[test]
fn advice_lists_a_few_names_if_none_is_close() {
    assert_eq!(advice("colour", ["x", "y"]), "; there are `x`, `y`");
}

#[test]
fn advice_does_not_list_many_names() {
    assert_eq!(advice("colour", ["x"; 13]), "");
}

#[test]
fn clipped_cuts_after_80_characters() {
    assert_eq!(clipped(&"é".repeat(81)), "é".repeat(80) + "…");
}

#[test]
fn clipped_escapes_control_characters() {
    assert_eq!(clipped("a\nb"), "a\\nb");
}
