//! Free flight, hits on moving ground, and previews.

use anydown::ballistics::Projectile;
use anydown::glam::Vec3;
use anydown::motion::PlaneLock;
use anydown::space::Motion;
use anydown::{Field, Layer, Placement, Query, Scene, Shape, Solid, Source};

use crate::support::{assert_about, assert_near, in_cube, random, scene, sheet};
use crate::{DOWN, VOYAGES, flat, hull, ranges, ship};

#[test]
fn a_lob_follows_its_parabola_and_sticks_where_it_lands() {
    for range in ranges(&flat()) {
        let mut arrow = range.projectile([0.0, 15.0, 0.0], [7.0, 10.0, 0.0]);
        assert!(range.fly(&mut arrow, 0.0..1.0).is_empty());
        assert_near(range.to_scene(arrow.position), [7.0, 20.0, 0.0], 1e-3);

        let [impact] = range.fly(&mut arrow, 1.0..4.0)[..] else {
            panic!("it lands once");
        };
        assert_about(impact.time as f32, 3.0, 1e-3);
        assert_about(impact.speed, 20.0, 0.01);
        assert_near(range.to_scene(arrow.position), [21.0, 0.0, 0.0], 0.01);
        assert_eq!(arrow.stuck_to(), Some(impact.hit.surface));

        arrow.release();
        arrow.velocity = range.to_world([0.0, 10.0, 0.0]);
        range.fly(&mut arrow, 4.0..5.0);
        assert_near(range.to_scene(arrow.position), [21.0, 5.0, 0.0], 0.01);
    }
}

#[test]
fn a_source_carries_wherever_an_edit_takes_its_pull() {
    // The pull ends as many metres above the ground as it is strong.
    let moon = Source::new("moon", Shape::sphere(5.0)).strength(10.0);
    let mut field = Field::new([moon.above([Layer::linear(1.0)])], [], []).unwrap();
    let id = field.find("moon").unwrap();
    let speed_at =
        |field: &Field, point: Vec3| field.carry(Query::new(point, 0.0), 0.01).velocity.length();
    for center in [Vec3::ZERO, Vec3::X * 500.0] {
        // An orbit of 2 m in 2π seconds is flown at 2 m/s.
        let orbit = Motion::default().orbit(center + Vec3::Z * 2.0, Vec3::Y, std::f32::consts::TAU);
        let mut placement = Placement::at(center);
        placement.motion = orbit;
        field.set_strength(id, 10.0).unwrap();
        field.place(id, placement).unwrap();
        assert_about(speed_at(&field, center + Vec3::Y * 14.9), 2.0, 1e-3);
        assert_eq!(speed_at(&field, center + Vec3::Y * 34.9), 0.0);
        field.set_strength(id, 30.0).unwrap();
        assert_about(speed_at(&field, center + Vec3::Y * 34.9), 2.0, 1e-3);
    }
}

#[test]
fn an_orbit_stays_round() {
    let planet = Source::new("planet", Shape::sphere(10.0)).strength(10.0);
    for range in ranges(&Scene::default().planet(planet.above([Layer::inverse_square()]))) {
        let mut moon = range.projectile([0.0, 20.0, 0.0], [50.0_f32.sqrt(), 0.0, 0.0]);
        for second in 0..40 {
            range.fly(&mut moon, f64::from(second)..f64::from(second + 1));
            assert_about(moon.position.length(), 20.0, 0.01);
        }
    }
}

#[test]
fn its_own_drag_and_a_layers_drag_add_up() {
    let air = scene(
        r#"source = [{ name = "air", shape = "plane", strength = 10, above = [{ falloff = "constant", drag = 0.5 }] }]"#,
    );
    for range in ranges(&air) {
        let mut feather = range
            .projectile([0.0, 99.0, 0.0], [8.0, 0.0, 0.0])
            .drag(1.5);
        range.fly(&mut feather, 0.0..6.0);
        assert_near(range.to_scene(feather.velocity), DOWN / 2.0, 0.01);
        assert_about(range.to_scene(feather.position).x, 8.0 / 2.0, 0.01);
    }
}

#[test]
fn a_toss_in_a_spinning_habitat_lands_spinward() {
    let habitat = scene(
        r#"source = [{ name = "drum", shape = { type = "cylinder", radius = 50, height = 200 }, inside = true, spin_gravity = [0, 25.379, 0] }]"#,
    );
    // From outside, the ball flies along a chord while the wall turns on.
    let spin = 25.379_f32.to_radians();
    let half_angle = (5.0 / (spin * 50.0)).atan();
    let seconds = 100.0 * half_angle.sin() / (spin * 50.0).hypot(5.0);
    let lead = 50.0 * (2.0 * half_angle - spin * seconds);
    for range in ranges(&habitat) {
        let mut ball = range.projectile([49.998, 0.0, 0.0], [-5.0, 0.0, 0.0]);
        range.fly(&mut ball, 0.0..2.0);
        assert_about(range.to_scene(ball.position).z, -lead, 0.01);
    }
}

#[test]
fn a_hundred_bolts_stay_inside_a_moving_ship() {
    let mut rng = random(53);
    for range in VOYAGES
        .iter()
        .flat_map(|motion| Vec::from_iter(ranges(&ship(motion))))
    {
        for index in 0..100 {
            let start = hull(&range, 2.0);
            let position = in_cube(&mut rng, 1.9);
            let velocity = in_cube(&mut rng, 1.0).normalize() * 20.0;
            let muzzle = start.pose.to_world(position);
            let world_velocity = start.velocity_at(muzzle) + start.pose.rotation * velocity;
            let fall = (index % 2) as f32;
            let mut bolt = Projectile::new(muzzle, world_velocity).gravity_scale(fall);

            let [impact] = range.fly(&mut bolt, 2.0..3.0)[..] else {
                panic!("a bolt from {position} at {velocity} hit no wall");
            };
            let seconds = (impact.time - 2.0) as f32;
            let as_if_still = position + (velocity + DOWN * (0.5 * fall * seconds)) * seconds;
            let in_cabin = hull(&range, 3.0).pose.to_local(bolt.position);
            assert_near(in_cabin, as_if_still, 0.03);
            let outside = (in_cabin.abs() - Vec3::new(4.0, 2.0, 8.0)).max_element();
            assert_about(outside, -0.002, 0.004);
        }
    }
}

#[test]
fn the_previewed_arc_is_the_flown_one_and_is_drawn_inside_the_ship() {
    for range in VOYAGES
        .iter()
        .flat_map(|motion| Vec::from_iter(ranges(&ship(motion))))
    {
        let start = hull(&range, 1.0);
        let velocity = Vec3::new(1.0, 3.0, -6.0);
        let world_velocity = start.velocity + start.pose.rotation * velocity;
        let mut grenade = Projectile::new(start.pose.position, world_velocity)
            .radius(0.1)
            .bouncing(0.5, 0.4);
        let preview = Vec::from_iter(grenade.arc(&range.at(1.0), 3.0));
        assert_eq!(preview.len(), (3.0 / range.dt).round() as usize + 1);
        assert!(preview.iter().any(|point| point.impact.is_some()));
        for (tick, point) in preview[1..].iter().enumerate() {
            let impact = grenade.step(&range.at(1.0 + range.dt * tick as f64));
            assert_eq!((point.position, point.impact), (grenade.position, impact));
            let in_cabin = hull(&range, point.time).pose.to_local(point.position);
            assert_near(start.pose.to_local(point.apparent_position), in_cabin, 0.02);
        }
    }
}

#[test]
fn no_speed_takes_a_projectile_through_a_sheet_or_a_sheet_through_it() {
    let wall = Shape::from(sheet(2, 2, |u, v| Vec3::new(0.0, u - 0.5, v - 0.5) * 20.0));
    for closing_speed in [30.0, 1e3, 1e5] {
        for wall_share in [-0.5, 0.0, 0.5, 1.0] {
            let motion = Motion::default().velocity([-closing_speed * wall_share, 0.0, 0.0]);
            let placement = Placement::at([20.0, 0.0, 0.0]).moving(motion);
            let scene = Scene::default().solid(Solid::new(wall.clone()).placed(placement));
            for (range, radius) in ranges(&scene).zip([0.0, 0.05].into_iter().cycle()) {
                let velocity = [closing_speed * (1.0 - wall_share), 0.0, 0.0];
                let mut bullet = range.projectile([0.0, 1.0, 2.0], velocity).radius(radius);
                let impacts = range.fly(&mut bullet, 0.0..1.0);
                assert_about(impacts[0].time as f32 * closing_speed, 20.0 - radius, 0.03);
            }
        }
    }
}

#[test]
fn a_spinning_blade_strikes_a_still_projectile_and_carries_it_round() {
    let spinning = Placement::default().moving(Motion::default().spin([0.0, 1800.0, 0.0]));
    let blade = Solid::new(Shape::cuboid([10.0, 1.0, 0.02])).placed(spinning);
    for range in ranges(&Scene::default().solid(blade)) {
        let mut mine = range.projectile([0.0, 0.0, 4.0], [0.0; 3]);
        let impacts = range.fly(&mut mine, 0.0..0.2);
        assert_about(impacts[0].time as f32, 0.05, 1e-3);
        assert_near(range.to_scene(mine.position), [-4.0, 0.0, 0.0], 0.02);
    }
}

#[test]
fn an_arrow_falls_when_what_it_is_stuck_in_is_removed() {
    for mut range in ranges(&flat()) {
        let mut arrow = range.projectile([0.0, 1.0, 0.0], [0.0, -20.0, 0.0]);
        range.fly(&mut arrow, 0.0..1.0);
        range.level.remove_solid(arrow.stuck_to().unwrap()).unwrap();
        range.fly(&mut arrow, 1.0..2.0);
        assert_near(range.to_scene(arrow.position), DOWN / 2.0, 0.01);
    }
}

#[test]
fn a_projectile_keeps_to_the_scenes_plane() {
    let planet = Source::new("planet", Shape::sphere(10.0)).strength(10.0);
    for range in ranges(&Scene::default().planet(planet)) {
        let mut ball = range.projectile([0.0, 12.0, 4.0], [5.0, 0.0, 3.0]);
        ball = ball.radius(0.2).bouncing(0.6, 0.2);
        let lock = PlaneLock::new(range.to_world(Vec3::Z));
        let end = ball.arc(&range.at(0.0).plane_lock(lock), 6.0).last();
        let end = range.to_scene(end.unwrap().position);
        assert_about(end.z, 4.0, 0.005);
        assert_about(end.length(), 10.2, 0.02);
    }
}

#[test]
fn a_saved_projectile_flies_on_with_the_same_bits() {
    for range in ranges(&flat()) {
        let mut grenade = range
            .projectile([0.0, 2.0, 0.0], [5.0, 3.0, 0.0])
            .bouncing(0.5, 0.3);
        range.fly(&mut grenade, 0.0..1.0);
        let bytes = postcard::to_allocvec(&grenade).unwrap();
        let mut loaded: Projectile = postcard::from_bytes(&bytes).unwrap();
        assert_eq!(
            range.fly(&mut loaded, 1.0..3.0),
            range.fly(&mut grenade, 1.0..3.0)
        );
        assert_eq!(loaded, grenade);
    }
}

#[test]
fn values_that_are_not_finite_move_nothing() {
    let range = ranges(&flat()).next().unwrap();
    let good = range.projectile([0.0, 1.0, 0.0], [1.0, 0.0, 0.0]);
    for value in [f32::NAN, f32::INFINITY] {
        let fast = Projectile::new(good.position, [value; 3]);
        for mut bad in [
            fast,
            good.radius(value),
            good.drag(value),
            good.gravity_scale(value),
        ] {
            assert!(range.fly(&mut bad, 0.0..1.0).is_empty());
            assert_eq!(bad.position, good.position);
        }
        let mut odd = good.bouncing(value, value);
        range.fly(&mut odd, 0.0..2.0);
        assert!(odd.position.y >= 0.0 && odd.position.is_finite());
    }
    for dt in [0.0, -1.0, f64::NAN] {
        let end = good.arc(&range.level.surroundings(0.0, dt), 1.0).last();
        assert_eq!(end.unwrap().position, good.position);
    }
}
