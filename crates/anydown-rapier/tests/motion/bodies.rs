//! Loose bodies in a gravity field, and characters that push them, ride them and are hit by them.

use anydown::collision::{Collision, Ray};
use anydown::glam::Vec3;
use anydown::motion::{Character, ControllerKind, Event, Stance, Surroundings, Walker};
use anydown::scene::Body;
use anydown::{Groups, Layer, Level, Material, Pose, Scene, Shape, Solid, Source};
use anydown_rapier::rapier3d::prelude::{
    ColliderBuilder, PhysicsWorld, RigidBodyBuilder, TriMeshFlags,
};
use anydown_rapier::{BodyGravity, Physics, RapierCollision, Surfaces};

use crate::stage::{
    DOWN, EVERY, ON_FOOT, Stage, assert_grounded, flat, forward, idle, planet, stages,
};
use crate::support::{assert_about, assert_near, globe, moved, random, rotation, world_turns};

fn crate_at(position: impl Into<[f32; 3]>, mass: f32) -> Body {
    Body::new(Shape::cuboid([1.0; 3]), Pose::at(position), mass)
}

fn run(physics: &mut Physics, level: &Level, ticks: u32) {
    for tick in 0..ticks {
        physics.step(level, f64::from(tick) / 60.0, 1.0 / 60.0);
    }
}

/// The position and velocity of a loose body, in scene space.
pub(crate) struct BodyState {
    pub(crate) position: Vec3,
    pub(crate) velocity: Vec3,
}

pub(crate) fn first_body(stage: &Stage) -> BodyState {
    let body = stage.engine.physics.bodies().next().unwrap();
    BodyState {
        position: stage.frame.to_local(body.pose.position),
        velocity: stage.rotation().conjugate() * body.velocity,
    }
}

/// Returns the position of the first loose body, in world space.
fn first_position(physics: &Physics) -> Vec3 {
    physics.bodies().next().unwrap().pose.position
}

/// Returns the change of speed from a hit by a body in the last tick, if there was one.
fn struck_speed(stage: &Stage) -> Option<f32> {
    stage.events.iter().find_map(|event| match *event {
        Event::Struck { speed, .. } => Some(speed),
        _ => None,
    })
}

#[test]
fn five_hundred_crates_sleep_on_a_planet_and_leave_when_it_repels() {
    for seed in [1, 2] {
        let mut scene = Scene::default().planet(planet(Shape::sphere(20.0)));
        let mut random = random(seed);
        for i in 0..500 {
            let at = rotation(&mut random) * Vec3::Y * (22.0 + (i % 5) as f32 * 2.0);
            let pose = Pose::new(at, rotation(&mut random));
            scene = scene.body(Body::new(Shape::cuboid([1.0; 3]), pose, 20.0));
        }
        let mut level = Level::new(scene).unwrap();
        let mut physics = Physics::new(&level);
        run(&mut physics, &level, 900);
        assert_eq!(
            (0..500).filter(|&body| physics.is_asleep(body)).count(),
            500
        );
        assert!(
            physics
                .bodies()
                .all(|body| (20.4..23.0).contains(&body.pose.position.length()))
        );
        let id = level.field.find("planet").unwrap();
        level
            .field
            .replace(id, planet(Shape::sphere(20.0)).strength(-10.0))
            .unwrap();
        run(&mut physics, &level, 60);
        assert!(
            physics
                .bodies()
                .all(|body| body.pose.position.length() > 25.0)
        );
    }
}

#[test]
fn nothing_sleeps_in_mid_air_in_faint_gravity() {
    for turn in world_turns() {
        // The two touch, so having a contact is no sign of rest.
        let scene = flat()
            .ambient(DOWN * 0.005)
            .body(crate_at([0.0, 3.0, 0.0], 5.0))
            .body(crate_at([1.0, 3.0, 0.0], 5.0));
        let level = Level::new(moved(scene, Pose::new(Vec3::ZERO, turn))).unwrap();
        let mut physics = Physics::new(&level);
        let height = |physics: &Physics| first_position(physics).dot(turn * Vec3::Y);
        run(&mut physics, &level, 480);
        assert_about(height(&physics), 3.0 - 0.5 * 0.05 * 64.0, 0.016);
        run(&mut physics, &level, 600);
        assert!(physics.is_asleep(0));
        assert_about(height(&physics), 0.5, 0.01);
    }
}

#[test]
fn mass_does_not_matter_and_scale_and_channel_do() {
    let pull = |name: &str, way: Vec3| {
        Source::new(name, Shape::sphere(0.0))
            .strength(10.0)
            .direction(way)
            .channel(name)
    };
    let body = |z: f32, mass: f32, channel: &str, scale: f32| {
        let mut body = crate_at([0.0, 0.0, z], mass);
        body.channel = Some(channel.to_owned());
        body.gravity_scale = scale;
        body
    };
    let bodies = [
        body(0.0, 1.0, "up", 1.0),
        body(5.0, 100.0, "down", 1.0),
        body(10.0, 7.0, "up", -0.5),
        body(15.0, 7.0, "other", 1.0),
    ];
    let mut scene = Scene::default()
        .source(pull("up", Vec3::Y))
        .source(pull("down", Vec3::NEG_Y));
    scene.bodies.extend(bodies);
    for turn in world_turns() {
        let level = Level::new(moved(scene.clone(), Pose::new(Vec3::ZERO, turn))).unwrap();
        let mut physics = Physics::new(&level);
        run(&mut physics, &level, 60);
        for (body, speed) in physics.bodies().zip([10.0, -10.0, -5.0, 0.0]) {
            assert_near(body.velocity, turn * Vec3::Y * speed, 1e-3);
        }
    }
}

#[test]
fn an_orbit_keeps_its_radius_for_a_hundred_laps() {
    for turn in world_turns() {
        let scene =
            Scene::default().planet(planet(Shape::sphere(10.0)).above([Layer::inverse_square()]));
        let level = Level::new(scene.body(crate_at(turn * Vec3::Y * 12.0, 2.0))).unwrap();
        let mut physics = Physics::new(&level);
        let speed = (1000.0_f32 / 12.0).sqrt();
        physics.apply_body_impulse(0, turn * Vec3::X * speed * 2.0);
        let seconds = 100.0 * std::f32::consts::TAU * 12.0 / speed;
        // The radius is checked six times a second.
        for _ in 0..(seconds * 6.0) as u32 {
            run(&mut physics, &level, 10);
            assert_about(first_position(&physics).length(), 12.0, 0.12);
        }
    }
}

#[test]
fn a_force_of_the_users_own_is_kept() {
    let mut world = PhysicsWorld::new();
    let mut gravity = BodyGravity::default();
    let (ball, _) = world.insert(
        RigidBodyBuilder::dynamic(),
        ColliderBuilder::ball(0.5).mass(2.0),
    );
    world.bodies[ball].add_force(Vec3::X * 6.0, true);
    for tick in 0..60 {
        gravity.step(&mut world, &(Vec3::Z * 4.0), f64::from(tick) / 60.0);
    }
    assert_near(world.bodies[ball].linvel(), [3.0, 0.0, 4.0], 1e-3);
    assert_eq!(world.bodies[ball].user_force(), Vec3::X * 6.0);
    assert_eq!(world.gravity, PhysicsWorld::new().gravity);
}

#[test]
fn a_light_crate_is_pushed_and_a_heavy_one_is_not() {
    for (mass, moves) in [(20.0, true), (2000.0, false)] {
        let low = Body::new(
            Shape::cuboid([2.0, 1.0, 2.0]),
            Pose::at([3.0, 0.5, 0.0]),
            mass,
        );
        for mut stage in stages(EVERY, &flat().body(low), Vec3::ZERO, Vec3::X) {
            assert_grounded(&stage.run(2.0, forward()));
            let pushed = first_body(&stage).position;
            let own = stage.state().position;
            if moves {
                assert!(pushed.x > 6.0, "{mass} kg is at {pushed}");
            } else {
                assert!(pushed.x < 3.05, "{mass} kg is at {pushed}");
            }
            assert!(own.distance(pushed) > 1.3 && stage.state().health == 100.0);
        }
    }
}

#[test]
fn a_sliding_slab_carries_its_rider() {
    let slab = Body::new(
        Shape::cuboid([6.0, 1.0, 6.0]),
        Pose::at([0.0, 0.5, 0.0]),
        3000.0,
    );
    for mut stage in stages(ON_FOOT, &flat().body(slab), [0.0, 1.0, 0.0], Vec3::X) {
        stage.run(1.0, idle());
        for _ in 0..120 {
            let impulse = stage.rotation() * Vec3::X * 3000.0 * 9.0 / 60.0;
            stage.engine.physics.apply_body_impulse(0, impulse);
            assert_eq!(stage.step(idle()).stance, Stance::Grounded);
        }
        assert_grounded(&stage.run(1.5, idle()));
        let slab = first_body(&stage).position;
        assert!(slab.x > 3.0, "{slab}");
        assert_near(stage.state().position, slab + Vec3::Y * 0.5, 0.3);
    }
}

#[test]
fn a_flying_crate_knocks_down_and_a_slow_one_only_shoves() {
    // 75 kg meeting 75 kg shares the speed equally: 8 m/s is over the limit of 5, and 2 is under.
    for (speed, falls) in [(16.0, true), (4.0, false)] {
        let mut flying = crate_at([-3.0, 1.0, 0.0], 75.0);
        flying.gravity_scale = 0.0;
        for mut stage in stages(EVERY, &flat().body(flying), Vec3::ZERO, Vec3::X) {
            stage.step(idle());
            let impulse = stage.rotation() * Vec3::X * speed * 75.0;
            stage.engine.physics.apply_body_impulse(0, impulse);
            let struck = (0..60).find_map(|_| {
                stage.step(idle());
                struck_speed(&stage)
            });
            assert_eq!(struck.is_some(), falls);
            assert_eq!(stage.state().stance == Stance::Ragdoll, falls);
            if let Some(change) = struck {
                if stage.controller == ControllerKind::Hover {
                    // The hit also spins a hovering body, so its speed changes less.
                    assert!(change < 8.0);
                } else {
                    assert!((change - 8.0).abs() < 0.3);
                }
            }
            assert!(stage.after(0.2, idle()).position.x > 0.02);
            assert!(first_body(&stage).velocity.x < speed * 0.7);
        }
    }
}

#[test]
fn a_walker_laps_a_planet_that_only_rapier_knows() {
    let mesh = globe(10.0, 48);
    let mut world = PhysicsWorld::new();
    let ground = ColliderBuilder::trimesh_with_flags(
        mesh.vertices().to_vec(),
        mesh.triangles().to_vec(),
        TriMeshFlags::empty(),
    );
    world.insert_collider(ground.unwrap().translation(Vec3::X * 3.0), None);
    world.step();
    let field = Scene::default()
        .source(planet(Shape::sphere(10.0)).at([3.0, 0.0, 0.0]))
        .field()
        .unwrap();
    let collision = RapierCollision::new(world.query_pipeline(), 0.0);
    let mut character = Character::new([3.0, 10.0, 0.0], [1.0, 0.0, 0.3]);
    for tick in 0..390 {
        let around = Surroundings::new(&field, &collision, f64::from(tick) / 60.0, 1.0 / 60.0);
        Walker::default().step(&mut character, &forward(), &around);
        assert_eq!(character.stance, Stance::Grounded, "at tick {tick}");
        assert_about(character.position.distance(Vec3::X * 3.0), 9.98, 0.03);
    }
    assert!(character.position.y < -9.8);
    for radius in [0.0, 0.5] {
        let ray = Ray::new([23.0, 0.0, 0.0], Vec3::NEG_X, 50.0).radius(radius);
        let hit = collision.cast(&ray, 0.0).unwrap();
        assert_near(hit.point, [13.0, 0.0, 0.0], 0.01);
        assert_near(hit.normal, Vec3::X, 0.1);
        assert_about(hit.distance, 10.0 - radius, 0.01);
    }
}

#[test]
fn a_fast_crate_stays_inside_a_hollow_planet() {
    let scene = Scene::default()
        .solid(Solid::new(Shape::sphere(10.0)).shell(0.05))
        .body(crate_at(Vec3::ZERO, 1.0));
    for turn in world_turns() {
        let level = Level::new(scene.clone()).unwrap();
        let mut physics = Physics::new(&level);
        physics.apply_body_impulse(0, turn * Vec3::X * 150.0);
        run(&mut physics, &level, 120);
        assert!(
            physics
                .bodies()
                .all(|body| body.pose.position.length() < 10.0)
        );
    }
}

#[test]
fn a_solid_that_is_placed_anew_catches_a_body_there() {
    let slab = Solid::new(Shape::cuboid([4.0, 1.0, 4.0])).placed(Pose::at([50.0, 0.0, 0.0]));
    let ball = Body::new(Shape::sphere(0.5), Pose::at([0.0, 3.0, 0.0]), 1.0);
    let scene = Scene::default().ambient(DOWN).solid(slab).body(ball);
    let mut level = Level::new(scene).unwrap();
    let mut physics = Physics::new(&level);
    level.place_solid(0, Pose::IDENTITY).unwrap();
    physics.follow_solid(&level, 0);
    run(&mut physics, &level, 120);
    assert!((first_position(&physics).y - 1.0).abs() < 0.01);
}

#[test]
fn a_sleeping_body_follows_ground_that_is_added_moved_replaced_and_removed() {
    let slab = |top: f32, thickness: f32| {
        Solid::new(Shape::cuboid([4.0, thickness, 4.0])).placed(Pose::at([
            0.0,
            top - thickness / 2.0,
            0.0,
        ]))
    };
    let mut level = Level::new(flat().body(crate_at([0.0, 5.0, 0.0], 5.0))).unwrap();
    let mut physics = Physics::new(&level);
    let mut rest_height = |level: &Level| {
        run(&mut physics, level, 150);
        assert!(physics.is_asleep(0));
        first_position(&physics).y - 0.5
    };
    let id = level.add_solid(slab(4.0, 1.0)).unwrap();
    assert_about(rest_height(&level), 4.0, 0.01);
    level.place_solid(id, Pose::at([0.0, 2.5, 0.0])).unwrap();
    assert_about(rest_height(&level), 3.0, 0.01);
    level.replace_solid(id, slab(2.6, 0.2)).unwrap();
    assert_about(rest_height(&level), 2.6, 0.01);
    level.remove_solid(id).unwrap();
    assert_about(rest_height(&level), 0.0, 0.01);
}

#[test]
fn a_character_reads_the_tag_of_a_solid_or_a_body_underfoot() {
    let mut tagged = crate_at([5.0, 0.5, 0.0], 500.0);
    tagged.tag = "wood".into();
    let scene = Scene::default()
        .ambient(DOWN)
        .solid(Solid::new(Shape::Plane).tag("sand"))
        .body(tagged);
    for (feet, tag) in [([0.0; 3], "sand"), ([5.0, 1.0, 0.0], "wood")] {
        for mut stage in stages(ON_FOOT, &scene, feet, Vec3::X) {
            let surface = stage.after(0.2, idle()).ground.unwrap().surface;
            assert_eq!(
                stage.engine.physics.surface_tag(&stage.level, surface),
                Some(tag)
            );
        }
    }
}

#[test]
fn a_ray_passes_ignored_colliders_and_the_backs_of_one_way_platforms() {
    let mut one_way = Material::default();
    one_way.one_way = Some(Vec3::X);
    let mut world = PhysicsWorld::new();
    let mut surfaces = Surfaces::default();
    let walls = [
        (1.0, one_way, Groups::NONE),
        (2.0, Material::default(), Groups(4)),
        (3.0, Material::default(), Groups::NONE),
    ];
    for (x, material, groups) in walls {
        let wall = ColliderBuilder::cuboid(0.1, 5.0, 5.0).translation(Vec3::X * x);
        let handle = world.insert_collider(wall, None);
        surfaces
            .set(&mut world.colliders, handle, material, groups)
            .unwrap();
    }
    world.step();
    let collision = RapierCollision::new(world.query_pipeline(), 0.0).surfaces(&surfaces);
    for radius in [0.0, 0.2] {
        let ray = Ray::new(Vec3::ZERO, Vec3::X, 9.0).radius(radius);
        let hit = collision.cast(&ray, 0.0).unwrap();
        assert_eq!(hit.groups, Groups(4));
        assert_about(hit.point.x, 1.9, 0.01);
        assert_about(
            collision
                .cast(&ray.ignores(Groups(4)), 0.0)
                .unwrap()
                .point
                .x,
            2.9,
            0.01,
        );
        let back = Ray::new(Vec3::X * 1.5, Vec3::NEG_X, 9.0).radius(radius);
        assert_about(collision.cast(&back, 0.0).unwrap().point.x, 1.1, 0.01);
    }
}

#[test]
fn a_kinematic_wall_of_your_own_sweeps_a_walker_along_at_any_speed() {
    for speed in [20.0, 150.0, 390.0] {
        let mut world = PhysicsWorld::new();
        let start = Vec3::new(-speed * 0.11, 0.0, 0.0);
        let body = RigidBodyBuilder::kinematic_velocity_based()
            .translation(start)
            .linvel(Vec3::X * speed);
        let (wall, _) = world.insert(body, ColliderBuilder::cuboid(0.02, 9.0, 9.0));
        let mut character = Character::new(Vec3::ZERO, Vec3::Z);
        for tick in 0..15 {
            world.step();
            let time = f64::from(tick) / 60.0;
            let collision = RapierCollision::new(world.query_pipeline(), time + 1.0 / 60.0);
            let around = Surroundings::new(&Vec3::ZERO, &collision, time, 1.0 / 60.0);
            Walker::default().step(&mut character, &idle(), &around);
            assert!(character.position.x > world.bodies[wall].translation().x + 0.3);
        }
    }
}
