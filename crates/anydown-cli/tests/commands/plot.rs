//! `new`, `schema`, `check` and `plot`.

use resvg::tiny_skia::Pixmap;

use super::*;

#[test]
fn the_starter_scene_is_clean_and_nothing_is_written_over() {
    let folder = folder_of(&[]);
    assert_eq!(
        lines(&run_in(&folder, "new --json")),
        [json!({ "file": "scene.toml" })]
    );
    assert!(lines(&run_in(&folder, "check scene.toml --json")).is_empty());
    assert_refused(&run_in(&folder, "new ball.toml"), &["ball.toml", "already"]);
    assert_eq!(
        std::fs::read_to_string(folder.path().join("ball.toml")).unwrap(),
        BALL
    );
}

#[test]
fn a_validator_takes_every_scene_of_ours_by_the_schema_and_refuses_mistakes() {
    let (mut schemas, mut compiler) = (boon::Schemas::new(), boon::Compiler::new());
    compiler
        .add_resource("urn:scene", lines(&run(&[], "schema --json")).remove(0))
        .unwrap();
    let schema = compiler.compile("urn:scene", &mut schemas).unwrap();
    let is_valid = |text: &str| {
        schemas
            .validate(&toml::from_str::<Value>(text).unwrap(), schema)
            .is_ok()
    };
    for name in anydown::formats::built_in_names() {
        let bundle = anydown::formats::built_in(name).unwrap();
        assert!(
            bundle
                .files()
                .all(|(_, bytes)| is_valid(str::from_utf8(bytes).unwrap())),
            "{name}"
        );
    }
    assert!(is_valid(BALL) && is_valid(include_str!("../../src/starter.toml")));
    for (right, wrong) in [
        ("radius", "raduis"),
        ("sphere", "orb"),
        ("constant", "steady"),
        ("= 10\n", "= 'ten'\n"),
        ("name = 'home'\n", ""),
    ] {
        assert!(!is_valid(&BALL.replace(right, wrong)), "{wrong}");
    }
}

#[test]
fn check_exits_with_one_and_prints_the_table_that_allows_its_finding() {
    let buried = format!("{BALL}[[spawn]]\nposition = [0, 4, 0]\n");
    let output = run(&[("a.toml", &buried)], "check a.toml --json");
    let finding: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(
        (output.status.code(), &finding["kind"], &finding["position"]),
        (Some(1), &json!("buried_spawn"), &json!([0.0, 4.0, 0.0]))
    );
    let said = String::from_utf8(run(&[("a.toml", &buried)], "check a.toml").stdout).unwrap();
    let allowed = format!("{buried}{}", &said[said.find("[[allow]]").unwrap()..]);
    assert!(
        run(&[("a.toml", &allowed)], "check a.toml")
            .status
            .success()
    );
    assert_refused(
        &run(&[("a.toml", &allowed.replace('…', ""))], "check a.toml"),
        &["a.toml:12:", "no reason"],
    );
}

#[test]
fn check_does_not_advise_allowing_a_fault_that_spans_hundreds_of_kilometres() {
    // The stray spawn stretches the part of the plane that is checked to 300 km, all without gravity.
    let scene = "solid = [{ shape = { type = 'plane' } }]\n\
        spawn = [{ position = [0, 1, 0] }, { position = [200000, 1, 0] }]";
    let output = run(&[("a.toml", scene)], "check a.toml --spacing 10000");
    let report = String::from_utf8(output.stdout).unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(report.contains("no_gravity"), "{report}");
    assert!(report.contains("a wrong size or position"), "{report}");
    assert!(!report.contains("[[allow]]"), "{report}");
}

#[test]
fn a_slice_shows_the_solid_the_pull_and_the_void_where_geometry_puts_them() {
    let folder = folder_of(&[]);
    assert!(
        run_in(
            &folder,
            "plot ball.toml -o a.png --size 160 --center 30,0,0 --style arrows"
        )
        .status
        .success()
    );
    let picture = Pixmap::decode_png(&std::fs::read(folder.path().join("a.png")).unwrap()).unwrap();
    // The plot is 960 by 720 from (76, 76), and a PNG is half as large again. Between rows of arrows, nothing is over it.
    let brightness = |x: f32| {
        let pixel = picture
            .pixel(
                ((76.0 + 480.0 + (x - 30.0) * 6.0) * 1.5) as u32,
                (76 + 360 + 30) * 3 / 2,
            )
            .unwrap();
        u32::from(pixel.red()) + u32::from(pixel.green()) + u32::from(pixel.blue())
    };
    assert!(
        brightness(-8.0) > 650 && brightness(8.0) > 650,
        "5 m below its middle, the ball is 8.66 m wide each way"
    );
    assert!(
        [-9.5, 9.5, 59.0]
            .iter()
            .all(|&x| (250..450).contains(&brightness(x)))
            && brightness(61.0) < 100
    );
}

#[test]
fn an_svg_names_what_it_shows() {
    let folder = folder_of(&[("odd.toml", &BALL.replace("home", "<b> & c"))]);
    for (arguments, words) in [
        (
            "skatepark",
            &["handover", "well", "z (m)", "strength (m/s²)"][..],
        ),
        (
            "ball.toml --profile home",
            &["above[0] to 50 m", "height (m)"],
        ),
        ("odd.toml --normal 1,1,0", &["&lt;b&gt; &amp; c"]),
    ] {
        assert!(
            run_in(&folder, &format!("plot {arguments} -o a.svg"))
                .status
                .success()
        );
        let text = std::fs::read_to_string(folder.path().join("a.svg")).unwrap();
        assert!(words.iter().all(|word| text.contains(word)), "{arguments}");
    }
    assert_refused(
        &run_in(&folder, "plot ball.toml --profile hom -o a.svg"),
        &["`home`"],
    );
    assert_refused(
        &run_in(&folder, "plot ball.toml -o a.gif"),
        &[".png or .svg"],
    );
}

#[test]
fn a_shell_is_told_of_every_command() {
    let script = String::from_utf8(run(&[], "completions bash").stdout).unwrap();
    assert!(
        ["probe", "--resolution", "streamlines"]
            .iter()
            .all(|word| script.contains(word))
    );
}
