//! `docs/reference.md` says what the code says.

use bargein::gateway::DownReason;
use bargein::{ErrorCode, Reason, SettingValue, Settings};
use bargein_tests::scenario::repository;

#[track_caller]
fn expect_table(rows: impl Iterator<Item = String>) {
    let reference = std::fs::read_to_string(repository().join("docs/reference.md")).unwrap();
    let table: String = rows.map(|row| format!("| {row} |\n")).collect();
    assert!(reference.contains(&format!("|\n{table}\n")), "the table should read\n{table}");
}

#[test]
fn settings() {
    expect_table(Settings::ALL.iter().map(|info| {
        let default = match Settings::default().get(info.name).unwrap() {
            SettingValue::Text(text) => format!("`{text}`"),
            SettingValue::List(_) => "empty".into(),
            value => value.to_string(),
        };
        format!("`{}` | {default} | {} | {}", info.name, info.kind, info.description)
    }));
}

#[test]
fn reasons() {
    expect_table(Reason::ALL.iter().map(|reason| format!("`{reason}` | {}", reason.description())));
    expect_table(
        DownReason::ALL.iter().map(|reason| format!("`{reason}` | {}", reason.description())),
    );
}

#[test]
fn errors() {
    let row = |&code: &ErrorCode| format!("`{code}` | {} | {}", code as u8, code.description());
    expect_table(ErrorCode::ALL.iter().map(row));
}
