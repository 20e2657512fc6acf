//! Generates the header, and fails if the committed one differs. `make header` rewrites it.

use std::path::Path;
use std::{env, fs};

use bargein::gateway::DownReason;
use bargein::{Encoding, ErrorCode, Reason, VerdictKind};

/// A constant for each value of a core enum, so that C cannot fall out of step with it.
macro_rules! constants {
    ($prefix:literal, $enum:ty) => {
        String::from_iter(<$enum>::ALL.iter().map(|&value| {
            let (name, about) = (value.name().to_uppercase(), value.description());
            format!("\n// {about}\n#define BARGEIN_{}_{name} {}\n", $prefix, value as i32)
        }))
    };
}

#[test]
fn the_committed_header_is_current() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut config = cbindgen::Config::from_file(root.join("cbindgen.toml")).unwrap();
    let constants = [
        constants!("ERROR", ErrorCode),
        constants!("ENCODING", Encoding),
        constants!("REASON", Reason),
        constants!("VERDICT", VerdictKind),
        constants!("DOWN", DownReason),
    ];
    config.after_includes = Some(constants.concat().trim_end().into());
    let builder = cbindgen::Builder::new().with_config(config).with_src(root.join("src/lib.rs"));
    let mut header = Vec::new();
    builder.generate().unwrap().write(&mut header);

    let path = root.join("../include/bargein.h");
    if env::var_os("BARGEIN_WRITE_HEADER").is_some() {
        fs::write(&path, &header).unwrap();
    }
    assert!(fs::read(path).unwrap() == header, "include/bargein.h is stale: run `make header`");
}
