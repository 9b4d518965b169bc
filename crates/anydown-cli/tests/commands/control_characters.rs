//! Control characters in a user's names are escaped, and never reach the terminal.

use super::*;

/// A name that would clear the screen, set the title, begin a new row and reverse the text after
/// it, written with TOML's escapes.
const ESCAPED_NAME: &str = r"a\u001b[2J\u001b]0;t\u0007\u009b1m\u007f\u000a\u000d\u202e\uffffz";
/// The same name, with its real control characters.
const NAME: &str = "a\u{1b}[2J\u{1b}]0;t\u{7}\u{9b}1m\u{7f}\n\r\u{202e}\u{ffff}z";

fn folder() -> TempDir {
    let ball = BALL.replace("'home'", &format!("\"{ESCAPED_NAME}\""));
    let area = format!(
        "[[area]]\nname = \"{ESCAPED_NAME}\"\nshape = {{ type = 'sphere', radius = 30 }}\nsources = ['home']\n"
    );
    folder_with(&[
        (
            "odd.toml",
            &format!("{ball}motion = {{ velocity = [1, 0, 0] }}\n"),
        ),
        ("area.toml", &format!("{BALL}{area}")),
        ("weak.toml", &ball.replace("until = 50", "until = 0.5")),
        ("key.toml", &format!("\"{ESCAPED_NAME}\" = 1")),
        ("points.csv", "1,2,\u{1b}[2J\n"),
    ])
}

/// Asserts that the command printed something, with no control characters, and returns that text.
#[track_caller]
fn assert_printable(output: &Output) -> String {
    let text = String::from_utf8([&output.stdout[..], &output.stderr].concat()).unwrap();
    let is_raw = |letter: char| letter != '\n' && letter.is_control() || letter == '\u{202e}';
    assert!(!text.is_empty() && !text.contains(is_raw), "{text:?}");
    text
}

#[test]
fn a_name_is_escaped_on_one_line_of_the_terminal() {
    let folder = folder();
    for arguments in [
        "probe odd.toml --at 0,12,0 --explain",
        "probe area.toml --at 0,12,0 --explain",
        "check weak.toml --spacing 5",
        "bake odd.toml --resolution 2 -o a.fga",
        &format!("new {NAME}.toml"),
        &format!("plot ball.toml --profile home -o {NAME}.svg"),
        &format!("generate islands --count 2 --radius 80 -o {NAME}"),
    ] {
        let text = assert_printable(&run_in(&folder, arguments));
        assert!(
            text.contains(ESCAPED_NAME) && !text.contains("\n\\u000d"),
            "{text}"
        );
    }
}

#[test]
fn an_error_quotes_no_raw_control_character() {
    let folder = folder();
    for arguments in [
        "check key.toml",
        "probe ball.toml --points points.csv",
        "plot odd.toml --profile other -o a.svg",
        &format!("check {NAME}.toml"),
        &format!("probe ball.toml --at {NAME}"),
        NAME,
    ] {
        let output = run_in(&folder, arguments);
        let text = assert_printable(&output);
        assert_eq!(output.status.code(), Some(2));
        assert!(!text.contains("\n\\u000d"), "{text}");
    }
}

#[test]
fn json_gives_the_name_back_exactly() {
    let output = run_in(&folder(), "probe odd.toml --at 0,12,0 --json");
    assert_printable(&output);
    assert_eq!(json_lines(&output)[0]["source"], NAME);
}

#[test]
#[cfg(target_os = "linux")]
fn json_can_name_a_file_whose_name_is_not_unicode() {
    use std::os::unix::ffi::OsStrExt;

    let folder = folder();
    for (arguments, key) in [
        ("bake ball.toml --resolution 2 --json -o", "file"),
        ("generate islands --count 2 --radius 80 --json -o", "scene"),
    ] {
        let name = [b"\xff", key.as_bytes(), b".fga"].concat();
        let output = command(&folder, arguments)
            .arg(std::ffi::OsStr::from_bytes(&name))
            .output()
            .unwrap();
        assert!(
            json_lines(&output)[0][key]
                .as_str()
                .unwrap()
                .starts_with('\u{fffd}')
        );
    }
}

#[test]
fn an_svg_stays_well_formed() {
    let folder = folder();
    for arguments in [
        format!("odd.toml --channel {NAME}"),
        format!("odd.toml --profile {NAME}"),
    ] {
        assert_success(&run_in(&folder, &format!("plot {arguments} -o a.svg")));
        let text = std::fs::read_to_string(folder.path().join("a.svg")).unwrap();
        let document = roxmltree::Document::parse(&text).unwrap();
        assert!(
            document
                .descendants()
                .any(|node| node.text().is_some_and(|text| text.contains(ESCAPED_NAME)))
        );
    }
}
