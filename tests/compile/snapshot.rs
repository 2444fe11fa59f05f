//! Takes out of the compiler's output what differs between checkouts, or changes with any edit to the library.

use crate::compiler::ROOT;

/// Whether it is one of the lines with which the compiler sums up.
fn is_summary(message: &str) -> bool {
    let starts = ["error: aborting due to", "For more information about", "Some errors have detailed"];
    starts.iter().any(|start| message.starts_with(start)) || message.trim_end().ends_with(" emitted")
}

/// What a `.stderr` file holds for this output.
pub fn snapshot_of(output: &str) -> String {
    let output = output.replace(&format!("{ROOT}/"), "").replace("{closure@", "{closure@$DIR/");
    let messages = output.split("\n\n").filter(|message| !is_summary(message));
    let messages: Vec<String> = messages.filter(|message| !message.is_empty()).map(tidy_message).collect();
    messages.join("\n")
}

/// One error or warning, without the line numbers of other files, and with a margin that fits the numbers that are left.
fn tidy_message(message: &str) -> String {
    let Some(margin) = message.lines().find_map(|line| line.find("--> ")) else { return format!("{message}\n") };
    let mut lines = Vec::new();
    let mut is_other_file = false;
    for line in message.lines() {
        let text = line.trim_start();
        if text.starts_with("--> ") || text.starts_with("::: ") {
            is_other_file = !text[4..].starts_with("tests/ui/");
            // A place is `path:line:column`.
            lines.push(if is_other_file { line.rsplitn(3, ':').last().unwrap() } else { line }.to_owned());
        } else if is_other_file && line_number(line, margin).is_some() {
            lines.push(" ".repeat(margin) + &line[margin..]);
        } else if text.starts_with("and ") && text.ends_with(" others") {
            lines.push(line.replace(text, "and $N others"));
        } else {
            is_other_file &= line.starts_with([' ', '.']);
            lines.push(line.to_owned());
        }
    }
    let lines = shorten_lists(lines, margin);
    let needed = lines.iter().filter_map(|line| line_number(line, margin)).map(str::len).max().unwrap_or(1);
    let excess = " ".repeat(margin - needed);
    lines.iter().map(|line| format!("{}\n", line.strip_prefix(&excess).unwrap_or(line).trim_end())).collect()
}

fn line_number(line: &str, margin: usize) -> Option<&str> {
    line.get(..margin).map(str::trim_start).filter(|number| number.parse::<u32>().is_ok())
}

/// Keeps the start of each long list of the types that implement a trait.
fn shorten_lists(lines: Vec<String>, margin: usize) -> Vec<String> {
    const KEPT: usize = 8;
    let entry_indent = " ".repeat(margin + 11);
    let mut shortened = Vec::new();
    for run in lines.chunk_by(|a, b| a.starts_with(&entry_indent) && b.starts_with(&entry_indent)) {
        if run.len() > KEPT + 1 {
            shortened.extend_from_slice(&run[..KEPT]);
            shortened.push(format!("{}and $N others", &entry_indent[2..]));
        } else {
            shortened.extend_from_slice(run);
        }
    }
    shortened
}
