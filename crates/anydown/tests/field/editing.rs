use anydown::field::{Combine, Tier};
use anydown::glam::Vec3;
use anydown::{Area, Field, Layer, Pose, Shape, Source};

use crate::support::assert_near;

fn ball(name: &str, x: f32) -> Source {
    Source::new(name, Shape::sphere(1.0))
        .at([x, 0.0, 0.0])
        .strength(10.0)
}

#[test]
fn sources_are_added_moved_switched_and_removed() {
    let mut field = Field::default();
    let pull = |field: &Field| field.gravity(Vec3::ZERO, 0.0);
    let far = field.add(ball("far", 20.0)).unwrap();
    assert_near(pull(&field), Vec3::X * 10.0, 1e-5);
    let near = field.add(ball("near", -10.0)).unwrap();
    assert_near(pull(&field), Vec3::X * -10.0, 1e-5);
    assert_eq!(field.place(far, Pose::at([0.0, 5.0, 0.0])), Ok(true));
    assert_near(pull(&field), Vec3::Y * 10.0, 1e-5);
    assert!(field.set_enabled(far, false));
    assert_near(pull(&field), Vec3::X * -10.0, 1e-5);
    assert_eq!(
        field.replace(near, ball("near", -10.0).strength(3.0)),
        Ok(true)
    );
    assert_near(pull(&field), Vec3::X * -3.0, 1e-5);
    assert_eq!(field.remove(near).unwrap().name, "near");
    assert_eq!(pull(&field), Vec3::ZERO);
}

#[test]
fn a_tier_is_changed_and_an_area_is_removed() {
    let mut field = Field::new(
        [ball("near", -10.0), ball("far", 20.0).strength(4.0)],
        [],
        [],
    )
    .unwrap();
    field.set_tier(Tier::new(0).combine(Combine::Sum)).unwrap();
    assert_near(field.gravity(Vec3::ZERO, 0.0), Vec3::X * -6.0, 1e-5);
    field
        .add_area(Area::weightless("void", Shape::sphere(2.0)))
        .unwrap();
    assert_eq!(field.gravity(Vec3::ZERO, 0.0), Vec3::ZERO);
    assert!(field.remove_area("void").is_some() && field.remove_area("void").is_none());
    assert_near(field.gravity(Vec3::ZERO, 0.0), Vec3::X * -6.0, 1e-5);
}

#[test]
fn the_id_of_a_removed_source_never_names_another() {
    let mut field = Field::default();
    let old = field.add(ball("old", 5.0)).unwrap();
    field.remove(old);
    field.add(ball("new", 5.0)).unwrap();
    assert!(
        field.source(old).is_none()
            && !field.set_enabled(old, false)
            && field.remove(old).is_none()
    );
    assert_near(field.gravity(Vec3::ZERO, 0.0), Vec3::X * 10.0, 1e-5);
}

#[test]
fn a_refused_change_leaves_the_field_as_it_was() {
    let mut field = Field::default();
    let id = field.add(ball("one", 5.0)).unwrap();
    assert_eq!(field.add(ball("one", -2.0)).unwrap_err().path(), "name");
    assert_eq!(
        field
            .replace(id, ball("one", -2.0).mass(0.0))
            .unwrap_err()
            .path(),
        "mass"
    );
    assert_eq!(
        field.place(id, Pose::at(Vec3::NAN)).unwrap_err().path(),
        "position"
    );
    assert_eq!(
        field
            .add_area(Area::new("zone", Shape::sphere(9.0), ["onee"]))
            .unwrap_err()
            .fix(),
        "did you mean `one`?"
    );
    assert_near(field.gravity(Vec3::ZERO, 0.0), Vec3::X * 10.0, 1e-5);
}

#[test]
fn a_change_of_strength_gives_the_field_that_was_built_with_it() {
    let fading = |index: u8, strength: f32| {
        let source = ball(&index.to_string(), f32::from(index) * 15.0).strength(strength);
        source.above([Layer::linear(1.0)])
    };
    let mut field = Field::new((0..9).map(|index| fading(index, 1.0)), [], []).unwrap();
    let id = field.find("4").unwrap();
    for strength in [40.0, 0.0, -12.0, 0.05, 25.0] {
        assert_eq!(field.set_strength(id, strength), Ok(true));
        assert!(field.set_strength(id, f32::NAN).is_err());
        let sources = (0..9).map(|index| fading(index, if index == 4 { strength } else { 1.0 }));
        let built = Field::new(sources, [], []).unwrap();
        for step in 0..120_u8 {
            let point = [f32::from(step), f32::from(step % 30), 0.0];
            assert_eq!(field.gravity(point, 0.0), built.gravity(point, 0.0));
        }
    }
    // 20 m above the ground, a pull of 25 has fallen to 5.
    assert_near(
        field.gravity([60.0, 21.0, 0.0], 0.0),
        Vec3::NEG_Y * 5.0,
        1e-4,
    );
}
