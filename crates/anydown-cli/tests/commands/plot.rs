//! `anydown plot`.

use resvg::tiny_skia::Pixmap;

use super::*;

#[test]
fn a_slice_shows_the_solid_the_pull_and_the_void_where_geometry_puts_them() {
    let folder = folder_with(&[]);
    assert_success(&run_in(
        &folder,
        "plot ball.toml -o a.png --size 160 --center 30,0,0 --style arrows",
    ));
    let picture = Pixmap::decode_png(&std::fs::read(folder.path().join("a.png")).unwrap()).unwrap();
    // The plot is 960 by 720 pixels from (76, 76), at 6 pixels to the metre, and a PNG is 1.5 times
    // as large. This row is 5 m below the centre, between two rows of arrows.
    let row = (76 + 360 + 30) * 3 / 2;
    let brightness = |x: f32| {
        let column = (76.0 + 480.0 + (x - 30.0) * 6.0) * 1.5;
        let pixel = picture.pixel(column as u32, row).unwrap();
        u32::from(pixel.red()) + u32::from(pixel.green()) + u32::from(pixel.blue())
    };
    assert!(
        brightness(-8.0) > 650 && brightness(8.0) > 650,
        "5 m below its middle, the ball is 8.66 m wide each way"
    );
    for x in [-9.5, 9.5, 59.0] {
        assert!(
            (250..450).contains(&brightness(x)),
            "there is gravity at {x}"
        );
    }
    assert!(brightness(61.0) < 100, "there is no gravity beyond 60 m");
}

#[test]
fn an_svg_names_what_it_shows() {
    let folder = folder_with(&[("odd.toml", &BALL.replace("home", "<b> & c"))]);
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
        assert_success(&run_in(&folder, &format!("plot {arguments} -o a.svg")));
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
fn a_habitat_is_plotted_with_its_water_and_its_pull_at_the_wall() {
    let drum = "[[source]]\nname = 'drum'\ninside = true\nspin_gravity = [0, 0, 25.379]\nstrength = 1
        shape = { type = 'sphere', radius = 50 }\n[[water]]\nshape = { type = 'sphere', radius = 9 }";
    let folder = folder_with(&[("drum.toml", drum)]);
    for (options, words) in [
        ("", ">water<"),
        (" --profile drum", "9.81 m/s² at the ground"),
    ] {
        assert_success(&run_in(
            &folder,
            &format!("plot drum.toml -o a.svg{options}"),
        ));
        let svg = std::fs::read_to_string(folder.path().join("a.svg")).unwrap();
        assert!(svg.contains(words), "no {words:?}");
    }
}
