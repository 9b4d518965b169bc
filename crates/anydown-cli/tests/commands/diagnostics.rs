//! The errors and warnings that the commands share.

use super::*;

#[test]
fn bad_input_exits_with_2_and_says_where() {
    assert_refused(
        &run(
            &[("bad.toml", "\n\nambiant = [0, 0, 0]")],
            "probe bad.toml --at 0,0,0 --json",
        ),
        &["bad.toml:3:1", "`ambient`"],
    );
    assert_refused(
        &run(
            &[("p.csv", "1,2,3\n\n4,five,6")],
            "probe ball.toml --points p.csv --json",
        ),
        &["p.csv:3", "`five`"],
    );
    assert_refused(&run(&[], "probe ball.toml --at 1,2"), &["three numbers"]);
    assert_refused(&run(&[], "probe ball.toml --at 1,2,nan"), &["`nan`"]);
    assert_refused(
        &run(&[], "probe bal.toml --at 1,2,3"),
        &["did you mean `ball.toml`?"],
    );
    let scripts = [
        ("[character]\nwalk_sped = 3", "did you mean `walk_speed`?"),
        (
            "[character]\npositon = [0, 0, 0]",
            "did you mean `position`?",
        ),
        ("[character]\nradius = nan", "`radius` is NaN"),
        ("[[input]]\npress = ['jmup']", "did you mean `jump`?"),
        ("[[input]]\naim = [0, 0, 0]", "`aim` has no length"),
        ("\ntick_rate = 0", "`tick_rate` is 0"),
    ];
    for (script, words) in scripts {
        assert_refused(
            &run(&[("s.toml", script)], "sim ball.toml s.toml --json"),
            &["s.toml:2", words],
        );
    }
}

#[test]
fn a_channel_that_nothing_names_gets_a_warning_with_the_nearest_name() {
    let scene = format!("{BALL}channels = ['debris', 'loot']");
    let folder = folder_with(&[("channels.toml", &scene)]);
    let warnings = |arguments: &str| String::from_utf8(run_in(&folder, arguments).stderr).unwrap();
    for command in [
        "probe channels.toml --at 0,12,0",
        "plot channels.toml --profile home -o a.svg",
        "check channels.toml --spacing 5",
        "bake channels.toml --resolution 2 -o a.vf",
    ] {
        assert_eq!(
            warnings(&format!("{command} --channel lot")),
            "warning: nothing in the scene names the channel `lot`; the nearest name is `loot`\n"
        );
        assert_eq!(warnings(&format!("{command} --channel loot")), "");
    }
    assert!(warnings("probe ball.toml --at 0,12,0 --channel loot").contains("it has no channels"));
}
