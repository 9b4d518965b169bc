use super::super::sprites::Floor;
use super::*;

/// A gravity of 14 m/s² that lies along no axis.
const GRAVITY: Vec3 = Vec3::new(4.0, 6.0, -12.0);

fn origin() -> Origin {
    Origin {
        position: Vec3::ZERO,
        velocity: Vec3::ZERO,
        wind: Vec3::ZERO,
        gravity: GRAVITY,
        is_shifted: false,
        floor: None,
    }
}

/// Returns where a particle that starts at rest is after two seconds at `frame_rate`, in a uniform `field`.
fn drift(look: Look, origin: Origin, field: Vec3, frame_rate: u32) -> Vec3 {
    let mut particles = Particles::default();
    particles.emit(&origin, &Burst::single(look, LinearRgba::WHITE, 0.1, 9.0));
    for _ in 0..2 * frame_rate {
        particles.step(1.0 / frame_rate as f32, |_| field);
    }
    particles.live[0].state.position
}

#[test]
fn a_spark_falls_as_a_body_with_linear_drag_does_at_any_frame_rate() {
    let drag = Look::Spark.drag();
    let expected = GRAVITY / drag * (2.0 - (1.0 - (-drag * 2.0).exp()) / drag);
    for frame_rate in [5, 60, 240] {
        let error = drift(Look::Spark, origin(), GRAVITY, frame_rate).distance(expected);
        assert!(error < 0.02 * expected.length(), "{frame_rate}: {error}");
    }
}

#[test]
fn smoke_rises_against_gravity() {
    assert!(drift(Look::Smoke, origin(), GRAVITY, 60).angle_between(-GRAVITY) < 0.01);
}

#[test]
fn debris_follows_a_field_that_reverses_unless_a_shift_threw_it() {
    assert!(drift(Look::Debris, origin(), -GRAVITY, 60).dot(GRAVITY) < 0.0);
    let shifted = Origin {
        is_shifted: true,
        ..origin()
    };
    assert!(drift(Look::Debris, shifted, -GRAVITY, 60).dot(GRAVITY) > 0.0);
}

#[test]
fn debris_comes_to_rest_on_the_deck_of_a_moving_ship() {
    let down = GRAVITY.normalize();
    let wind = Vec3::new(30.0, -50.0, 10.0);
    let aboard = Origin {
        velocity: wind,
        wind,
        floor: Some(Floor {
            point: down,
            normal: -down,
        }),
        ..origin()
    };
    let resting = drift(Look::Debris, aboard, GRAVITY, 60);
    assert!(resting.distance(wind * 2.0 + down) < 0.1, "{resting}");
}
