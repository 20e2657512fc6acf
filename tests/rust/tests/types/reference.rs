//! The manual's tables of settings, reasons, errors, and a session's events and commands.

use bargein::gateway::DownReason;
use bargein::session::{Command, SessionEvent};
use bargein::table::Row;
use bargein::{ErrorCode, Reason, SettingInfo, SettingKind, SettingValue, Settings};

use crate::layout::{each, unlinked};

pub fn files() -> [(String, String); 2] {
    [reference("docs/reference.md"), session("docs/session.md")]
}

fn session(path: &str) -> (String, String) {
    let mut page = crate::read(path);
    let (describe, events) = SessionEvent::ALL.split_first().unwrap();
    put(&mut page, describe.fields, |field| {
        format!("`{}` | {}", field.name, plain(field.description))
    });
    put(&mut page, events, row);
    put(&mut page, Command::ALL, row);
    (path.into(), page)
}

fn row(row: &Row) -> String {
    let fields: Vec<_> = row.fields.iter().map(|field| format!("`{}`", field.name)).collect();
    format!("`{}` | {} | {}", row.name, fields.join(", "), plain(row.description))
}

fn plain(description: &str) -> String {
    unlinked(description).split_whitespace().collect::<Vec<_>>().join(" ")
}

fn reference(path: &str) -> (String, String) {
    let error = |&code: &ErrorCode| format!("`{code}` | {} | {}", code as u8, code.description());
    let mut page = crate::read(path);
    put(&mut page, Settings::ALL, setting);
    put(&mut page, Reason::ALL, |reason| format!("`{reason}` | {}", reason.description()));
    put(&mut page, DownReason::ALL, |reason| format!("`{reason}` | {}", reason.description()));
    put(&mut page, ErrorCode::ALL, error);
    (path.into(), page)
}

fn setting(info: &SettingInfo) -> String {
    let default = match Settings::default().get(info.name).unwrap() {
        SettingValue::Text(text) => format!("`{text}`"),
        SettingValue::List(_) => "empty".into(),
        value => value.to_string(),
    };
    let takes = match info.kind {
        SettingKind::Bool => "boolean".into(),
        SettingKind::Number { min, max } | SettingKind::WholeNumber { min, max } => {
            format!("{min} to {max}")
        }
        SettingKind::Choice(names) => names.join(", "),
        SettingKind::List => "list".into(),
        kind => kind.to_string(),
    };
    format!("`{}` | {default} | {takes} | {}", info.name, info.description)
}

/// Replaces the body of the table that starts with the same cell. An item that has no row gets
/// one, unless the rest of the section names it.
fn put<T>(page: &mut String, items: &[T], cells: impl Fn(&T) -> String) {
    let rows: Vec<_> = items.iter().map(cells).collect();
    let start =
        page.find(&format!("-|\n| {} |", name_in(&rows[0]))).expect(&rows[0]) + "-|\n".len();
    let end = page[start..].find("\n\n").map_or(page.len(), |length| start + length + 1);
    let is_named_after = |row: &&String| {
        let rest = page[end..].split("\n#").next().unwrap();
        let has_row = page[start..end].contains(&format!("| {} |", name_in(row)));
        !has_row && rest.contains(name_in(row))
    };
    let body = each(rows.iter().filter(|row| !is_named_after(row)), |row| format!("| {row} |\n"));
    page.replace_range(start..end, &body);
}

fn name_in(row: &str) -> &str {
    row.split_once(" | ").unwrap().0
}
