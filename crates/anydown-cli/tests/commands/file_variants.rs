//! Differences in encoding, delimiters and letter case do not change what a file means.

use super::*;

fn utf16(text: &str) -> Vec<u8> {
    [0xfeff]
        .into_iter()
        .chain(text.encode_utf16())
        .flat_map(u16::to_le_bytes)
        .collect()
}

/// Writes `bytes` to a file, and runs `anydown` with its path as the last argument. The path has a
/// space and an accent in it.
fn run_with_file(arguments: &str, name: &str, bytes: &[u8]) -> Output {
    let folder = folder_with(&[]);
    let file = folder.path().join("niveau d'été").join(name);
    std::fs::create_dir(file.parent().unwrap()).unwrap();
    std::fs::write(&file, bytes).unwrap();
    command(&folder, arguments).arg(file).output().unwrap()
}

#[test]
fn a_point_list_may_come_from_any_spreadsheet() {
    let probe =
        |bytes: &[u8]| run_with_file("probe ball.toml --json --points", "points.csv", bytes);
    let clean = json_lines(&probe(b"-12.5,0,3\n0,20,1\n"));
    assert_eq!(clean.len(), 2);
    assert_eq!(
        json_lines(&probe(&utf16("x\ty\tz\r\n-12.5\t0\t3\r\n0\t20\t1\r\n"))),
        clean
    );
    for text in [
        "\u{feff}X,Y,Z\r\n-12.5,0,3\r\n\r\n,,\r\n0.0,20.0,1.0,\r\n",
        "Probes; level 3\nRows,2\n\nx (m),y (m),z (m)\n-12.5,0,3\n0,20,1",
        "sep=;\nx;y;z\n-12,5;0;3\n0;20;1\n",
        "name,Z,X,Y\nfirst,3,\u{2212}12.5,0\nsecond,1,0,\"20\"\n",
        "# by hand\n -12.5  0 3\r0 +2e1 1\r",
    ] {
        assert_eq!(json_lines(&probe(text.as_bytes())), clean, "{text}");
    }
    for (text, words) in [
        ("1,2,x\n1,2,3", ["points.csv:1:", "`x`"]),
        ("x,y,z\n1,2,3\n\n1,2\n", ["points.csv:4:", "has 2"]),
        ("1,2,3\nx,y,z\n", ["points.csv:2:", "`x`"]),
        ("1,234\t5\t6", ["points.csv:1:", "thousands"]),
    ] {
        assert_refused(&probe(text.as_bytes()), &words);
    }
}

#[test]
fn keys_and_choices_may_be_in_any_letter_case() {
    let clean = "[[source]]\nname = 'a'\nsolid = false\nmerge = { rule = 'override', within = 20 }\ncolor = 'orange'\nabove = [{ falloff = 'inverse_square' }]\n\
        shape = { type = 'union', parts = [{ shape = { type = 'torus', major_radius = 5, minor_radius = 1 } }] }";
    let probe = |name: &str, bytes: &[u8]| {
        json_lines(&run_with_file("probe --json --at 9,1,0 --", name, bytes))
    };
    let expected = probe("a.toml", clean.as_bytes());
    let upper_case = clean
        .to_uppercase()
        .replace("'A'", "'a'")
        .replace('\n', "\r\n");
    assert_eq!(probe("A.TOML", &utf16(&upper_case)), expected);
    let json = toml::from_str::<Value>(clean)
        .unwrap()
        .to_string()
        .replace("major_radius", "majorRadius")
        .replace("inverse_square", "Inverse Square");
    assert_eq!(
        probe("a.json", json.replace("false", "False").as_bytes()),
        expected
    );
    assert_refused(
        &run_with_file(
            "check",
            "a.toml",
            format!("{clean}\nSolid = true").as_bytes(),
        ),
        &["a.toml:8:", "twice"],
    );

    let script = "ticks = 9\n[character]\ncontroller = 'skater'\njump_speed = 7\n[[input]]\ntick = 2\npress = ['jump']";
    let [lower, upper] = [script.to_owned(), script.to_uppercase()].map(|text| {
        json_lines(&run_with_file(
            "sim ball.toml --json",
            "s.toml",
            text.as_bytes(),
        ))
    });
    assert_eq!(lower, upper);
    assert_eq!(lower[8]["state"], "airborne");
}
