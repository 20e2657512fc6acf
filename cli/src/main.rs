//! The `bargein` command.

fn main() -> std::process::ExitCode {
    bargein_cli::run(std::env::args_os().skip(1)).into()
}
