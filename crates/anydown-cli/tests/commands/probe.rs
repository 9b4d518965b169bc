//! `anydown probe`.

use super::*;

#[test]
fn probe_answers_each_point_on_a_line() {
    let found = json_lines(&run(
        &[],
        "probe ball.toml --at -12,0,0 -0,-15,0 --json --at 0,0,100",
    ));
    let expected = [
        ([10.0, 0.0, 0.0], json!("home"), json!(2.0)),
        ([0.0, 10.0, 0.0], json!("home"), json!(5.0)),
        ([0.0; 3], Value::Null, Value::Null),
    ];
    assert_eq!(found.len(), 3);
    for (line, (gravity, source, height)) in found.iter().zip(expected) {
        assert_eq!(line["gravity"], json!(gravity));
        assert_eq!(line["source"], source);
        assert_eq!(line["height"], height);
    }
    assert_eq!(found[0]["point"], json!([-12.0, 0.0, 0.0]));
}

#[test]
fn probe_takes_a_file_of_points_a_time_and_a_channel() {
    let scene = format!("{BALL}motion = {{ velocity = [10, 0, 0] }}\nchannels = ['loot']");
    let files = [
        ("moving.toml", scene.as_str()),
        (
            "points.csv",
            "\u{feff}x,y,z\r\n20, 12, 0\r\n\r\n20,0,\"-11\"\r\n",
        ),
    ];
    let found = json_lines(&run(
        &files,
        "probe moving.toml --points points.csv --time 2 --channel loot --explain --json",
    ));
    assert_eq!(component(&found[0], "gravity", 1), -10.0);
    assert_eq!(component(&found[1], "gravity", 2), 10.0);
    assert_eq!(found[0]["explain"]["sources"][0]["share"], json!(1.0));
}

#[test]
fn probe_prints_text_without_json() {
    let text = String::from_utf8(run(&[], "probe ball.toml --at 0,12,0 --explain").stdout).unwrap();
    assert!(
        text.contains("10.000 m/s², 2.000 m above `home`")
            && text.contains("100.0%  source `home`"),
        "{text}"
    );
}

#[test]
fn a_spreadsheets_points_are_read_and_its_errors_are_not_skipped() {
    for text in ["0;12;0;\n", "0\t12\t0\n", "0,12,0,\n"] {
        let found = json_lines(&run(
            &[("p.csv", text)],
            "probe ball.toml --points p.csv --json",
        ));
        assert_eq!(found[0]["point"], json!([0.0, 12.0, 0.0]));
    }
    for text in ["#N/A,2,3", "#N/A,#N/A,#N/A\n1,2,3"] {
        assert_refused(
            &run(&[("p.csv", text)], "probe ball.toml --points p.csv"),
            &["p.csv:1", "`#N/A`"],
        );
    }
    assert_refused(
        &run(&[("none.toml", "\n")], "probe none.toml --at 0,0,0"),
        &["none.toml", "empty"],
    );
}
