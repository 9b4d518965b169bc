//! Positions that are far from the origin.

use anydown::glam::Vec3;
use anydown::motion::Input;
use anydown::scene::Spawn;
use anydown::{Level, Scene};

use crate::flight::{flights, planet};
use crate::support::{assert_about, assert_near};

#[test]
fn standing_a_minute_on_a_distant_planet_does_not_drift() {
    for distance in [12_000.0, 20_000.0] {
        let keys = format!(
            "position = [{distance}, 0, 0]\nmotion.spin = [0, 2, 0]\nmotion.orbit = {{ center = [0, 0, 0], period = 400 }}"
        );
        for mut flight in flights(&planet(200.0, &keys), [distance + 120.0, 160.0, 0.0]) {
            flight.run(Input::default(), 60.0);
            assert_near(flight.feet(), [120.0, 160.0, 0.0], 0.05);
        }
    }
}

#[test]
fn a_slow_walk_at_the_edge_of_the_range_covers_its_distance() {
    for distance in [100_000.0, 129_000.0] {
        let floor = format!(
            "ambient = [0, -9.81, 0]\n[[solid]]\nshape = {{ type = 'plane' }}\nposition = [{distance}, 0, 0]"
        );
        for mut flight in flights(&floor, [distance, 0.0, 0.0]) {
            flight.run(Input::default().moving([0.0, 0.1]), 10.0);
            assert_near(flight.feet(), Vec3::X * 5.0, 0.1);
            assert_about(flight.jump(), 10.0 / 9.81, 0.05);
        }
    }
}

#[test]
fn a_spawn_past_the_range_is_refused() {
    let scene = Scene::default().spawn(Spawn::new([0.0, 0.0, -250_000.0], Vec3::X));
    let message = Level::new(scene).unwrap_err().to_string();
    assert!(
        message.contains("250000 m from the origin, and the range is 130000 m"),
        "{message}"
    );
}
