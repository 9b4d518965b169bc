//! A rapier world that the game has built itself.

use anydown::collision::Collision;
use anydown::glam::{IVec3, Vec3};
use anydown::motion::{Character, Input, Stance, Surroundings, Walker};
use anydown::{Field, Gravity, Shape};
use anydown_rapier::rapier3d::parry::utils::Array2;
use anydown_rapier::rapier3d::prelude::*;
use anydown_rapier::{BodyGravity, PipelineSets, RapierCollision};

use crate::stage::{DOWN, forward, idle, planet};
use crate::support::{assert_about, assert_near};

const DT: f64 = 1.0 / 60.0;

#[derive(Default)]
struct Game {
    world: PhysicsWorld,
    gravity: BodyGravity,
    time: f64,
}

impl Game {
    /// Creates a game with frictionless ground at y = 0.
    fn on_ice() -> Self {
        let mut game = Self::default();
        let ice = ColliderBuilder::cuboid(20.0, 1.0, 20.0)
            .friction(0.0)
            .friction_combine_rule(CoefficientCombineRule::Min);
        game.world
            .insert_collider(ice.translation(Vec3::NEG_Y), None);
        game
    }

    fn add_crate(&mut self, body: RigidBodyBuilder) -> RigidBodyHandle {
        let collider = ColliderBuilder::cuboid(0.5, 0.5, 0.5).mass(6.0);
        let (handle, _) = self.world.insert(body, collider);
        handle
    }

    fn run(&mut self, field: &dyn Gravity, ticks: u32) {
        for _ in 0..ticks {
            self.gravity.step(&mut self.world, field, self.time);
            self.time += DT;
        }
    }

    fn walk(&mut self, character: &mut Character, input: Input, ticks: u32) {
        for _ in 0..ticks {
            self.run(&DOWN, 1);
            let collision = RapierCollision::new(self.world.query_pipeline(), self.time);
            let around = Surroundings::new(&DOWN, &collision, self.time - DT, DT);
            Walker::default().step(character, &input, &around);
        }
    }
}

fn on_the_ground() -> RigidBodyBuilder {
    RigidBodyBuilder::dynamic().translation(Vec3::Y * 0.5)
}

fn home() -> Field {
    Field::new([planet(Shape::sphere(10.0))], [], []).unwrap()
}

#[test]
fn a_slow_slide_and_a_slow_spin_go_on_in_a_body_that_may_not_sleep() {
    let mut game = Game::on_ice();
    let body = game.add_crate(
        on_the_ground()
            .can_sleep(false)
            .linvel(Vec3::X * 0.02)
            .angvel(Vec3::Y * 0.05),
    );
    game.run(&DOWN, 300);
    assert_about(game.world.bodies[body].translation().x, 0.1, 0.005);
    assert_about(game.world.bodies[body].angvel().y, 0.05, 0.002);
}

#[test]
fn a_small_torque_turns_a_body_as_newton_says() {
    let mut game = Game::on_ice();
    // A cube of 6 kg and 1 m has an inertia of 1 kg m².
    let body = game.add_crate(on_the_ground());
    for _ in 0..240 {
        game.world.bodies[body].reset_torques(true);
        game.world.bodies[body].add_torque(Vec3::Y * 0.05, true);
        game.run(&DOWN, 1);
    }
    assert_about(game.world.bodies[body].angvel().y, 0.05 * 4.0, 0.005);
}

#[test]
fn a_slow_pusher_moves_a_crate_without_a_halt() {
    let mut game = Game::on_ice();
    let body = game.add_crate(on_the_ground());
    let pusher =
        RigidBodyBuilder::kinematic_velocity_based().translation(Vec3::new(-1.0, 0.6, 0.0));
    game.add_crate(pusher.linvel(Vec3::X * 0.03));
    game.run(&DOWN, 30);
    for _ in 0..240 {
        game.run(&DOWN, 1);
        assert!(game.world.bodies[body].linvel().x > 0.025);
    }
}

#[test]
fn a_slow_motor_keeps_its_speed_and_a_pendulum_its_swing() {
    let mut game = Game::default();
    let frame = game.world.insert_body(RigidBodyBuilder::fixed());
    let wheel = game.add_crate(RigidBodyBuilder::dynamic().can_sleep(false));
    game.world.insert_impulse_joint(
        frame,
        wheel,
        RevoluteJointBuilder::new(Vec3::Z).motor_velocity(0.05, 2.0),
    );
    let pivot = game
        .world
        .insert_body(RigidBodyBuilder::fixed().translation(Vec3::new(5.0, 0.5, 0.0)));
    let start = RigidBodyBuilder::dynamic()
        .translation(Vec3::X * 5.0)
        .linvel(Vec3::X * 0.1)
        .angvel(Vec3::Z * 0.2);
    let bob = game.add_crate(start);
    game.world.insert_impulse_joint(
        pivot,
        bob,
        RevoluteJointBuilder::new(Vec3::Z).local_anchor2(Vec3::Y * 0.5),
    );
    game.world.bodies[bob].activation_mut().time_until_sleep = 100.0;
    game.run(&DOWN, 480);
    let mut fastest = 0.0_f32;
    for _ in 0..120 {
        game.run(&DOWN, 1);
        assert_about(game.world.bodies[wheel].angvel().z, 0.05, 0.002);
        fastest = fastest.max(game.world.bodies[bob].linvel().x);
    }
    assert_about(fastest, 0.1, 0.01);
}

#[test]
fn a_crate_that_may_not_sleep_rocks_as_it_does_under_rapiers_own_gravity() {
    let total_rotation = |uses_field: bool| {
        let mut game = Game::default();
        game.world.gravity = DOWN;
        game.world
            .insert_collider(ColliderBuilder::ball(10.0), None);
        let body = game.add_crate(
            RigidBodyBuilder::dynamic()
                .translation(Vec3::new(0.02, 10.5, 0.0))
                .can_sleep(false),
        );
        let mut radians_turned = 0.0;
        for _ in 0..300 {
            if uses_field {
                game.run(&DOWN, 1)
            } else {
                game.world.step()
            }
            radians_turned += game.world.bodies[body].angvel().length() * DT as f32;
        }
        radians_turned
    };
    let expected = total_rotation(false);
    assert_about(total_rotation(true), expected, expected * 0.1);
}

#[test]
fn crates_of_any_size_come_to_sleep_on_planets_of_any_size_and_strength() {
    for (radius, strength) in [
        (3.0, 10.0),
        (10.0, 1.6),
        (10.0, 25.0),
        (50.0, 10.0),
        (300.0, 10.0),
    ] {
        let mut game = Game::default();
        game.world
            .insert_collider(ColliderBuilder::ball(radius), None);
        let half_sizes = [
            [0.1, 0.1, 0.1],
            [0.5, 0.5, 0.5],
            [1.0, 1.0, 1.0],
            [1.5, 0.1, 0.4],
            [0.3, 0.6, 0.3],
        ];
        let mut crates = Vec::new();
        for (index, [x, y, z]) in half_sizes.into_iter().enumerate() {
            let turn = Rotation::from_rotation_x(index as f32 * 1.25);
            let pose = Pose::from_parts(turn * Vec3::new(0.05, radius + y + 0.2, 0.03), turn);
            let body = RigidBodyBuilder::dynamic().pose(pose);
            let (handle, _) = game.world.insert(body, ColliderBuilder::cuboid(x, y, z));
            crates.push(handle);
        }
        let source = planet(Shape::sphere(radius)).strength(strength);
        game.run(&Field::new([source], [], []).unwrap(), 1200);
        let asleep: Vec<bool> = crates
            .iter()
            .map(|&body| game.world.bodies[body].is_sleeping())
            .collect();
        assert_eq!(asleep, [true; 5], "on {radius} m at {strength} m/s²");
    }
}

fn jelly(center: Vec3) -> SoftBodyBuilder {
    SoftBodyBuilder::cuboid(center, Vec3::splat(0.5), 3, 3, 3)
}

#[test]
fn a_soft_body_falls_by_its_gravity_scale_and_keeps_its_own_forces() {
    let mut game = Game::default();
    let full = game
        .world
        .insert_soft_body(jelly(Vec3::X * 1000.0).gravity_scale(1.0));
    let half = game
        .world
        .insert_soft_body(jelly(Vec3::Z * 1000.0).gravity_scale(0.5));
    game.world.soft_bodies[half].add_particle_force(3, Vec3::Y * 1e-6, true);
    game.run(&home(), 60);
    assert_near(
        game.world.soft_bodies[full].particle_velocity(0),
        [-10.0, 0.0, 0.0],
        0.1,
    );
    assert_near(
        game.world.soft_bodies[half].particle_velocity(0),
        [0.0, 0.0, -5.0],
        0.1,
    );
    let forces = game.world.soft_bodies[half]
        .particles()
        .iter()
        .map(|particle| particle.force());
    assert_eq!(forces.sum::<Vec3>(), Vec3::Y * 1e-6);
}

#[test]
fn a_soft_body_does_not_sleep_in_faint_gravity_and_wakes_when_gravity_changes() {
    let mut game = Game::on_ice();
    let body = game.world.insert_soft_body(jelly(Vec3::Y * 1.5));
    game.run(&(DOWN * 0.005), 240);
    assert_about(
        game.world.soft_bodies[body].center_of_mass().y,
        1.5 - 0.5 * 0.05 * 16.0,
        0.02,
    );
    game.run(&DOWN, 600);
    assert!(game.world.soft_bodies[body].is_sleeping());
    game.run(&-DOWN, 60);
    assert!(game.world.soft_bodies[body].center_of_mass().y > 5.0);
}

#[test]
fn a_pipeline_of_the_games_own_gives_rigid_and_soft_bodies_their_weight() {
    for has_every_set in [true, false] {
        let mut game = Game::default();
        let rigid = game.add_crate(RigidBodyBuilder::dynamic().translation(Vec3::X * 5.0));
        let soft = game.world.insert_soft_body(jelly(Vec3::ZERO));
        let PhysicsWorld {
            bodies,
            soft_bodies,
            impulse_joints,
            multibody_joints,
            colliders,
            ..
        } = &mut game.world;
        let mut pipeline = PhysicsWorld::new();
        let parameters = pipeline.integration_parameters;
        let mut step = |sets: &mut PipelineSets<'_>| {
            pipeline.physics_pipeline.step(
                Vec3::ZERO,
                &parameters,
                &mut pipeline.islands,
                &mut pipeline.broad_phase,
                &mut pipeline.narrow_phase,
                sets.bodies,
                colliders,
                sets.impulse_joints,
                sets.multibody_joints,
                sets.soft_bodies,
                &mut pipeline.ccd_solver,
                &(),
                &(),
            );
        };
        for _ in 0..60 {
            if has_every_set {
                let sets = PipelineSets {
                    bodies,
                    soft_bodies,
                    impulse_joints,
                    multibody_joints,
                };
                game.gravity
                    .step_sets_with(sets, &parameters, &DOWN, 0.0, &mut step);
            } else {
                game.gravity
                    .step_with(bodies, &parameters, &DOWN, 0.0, |bodies| {
                        step(&mut PipelineSets {
                            bodies,
                            soft_bodies,
                            impulse_joints,
                            multibody_joints,
                        });
                    });
            }
        }
        assert_near(bodies[rigid].linvel(), DOWN, 0.01);
        assert_near(soft_bodies[soft].particle_velocity(0), DOWN, 0.2);
    }
}

/// Returns a floor of half-metre voxels with its top at y = 0.5, and a wall across it from x = 5.
fn voxel_room() -> SharedShape {
    let floor = (-4..14).flat_map(|x| (-4..4).map(move |z| IVec3::new(x, 0, z)));
    let wall = (1..6).flat_map(|y| (-4..4).map(move |z| IVec3::new(10, y, z)));
    SharedShape::voxels(Vec3::splat(0.5), &Vec::from_iter(floor.chain(wall)))
}

#[test]
fn a_walker_stands_on_every_kind_of_collider() {
    let top = [
        Vec3::new(-2.0, 0.5, -1.0),
        Vec3::new(0.0, 0.5, 2.0),
        Vec3::new(2.0, 0.5, -1.0),
    ];
    let lower = |by: f32| top.map(|corner| corner - Vec3::Y * by);
    let pyramid = |by: f32| [lower(by).as_slice(), &[Vec3::NEG_Y]].concat();
    let rail = [Vec3::new(-2.0, 0.5, 0.0), Vec3::new(2.0, 0.5, 0.0)];
    let terrain = || SharedShape::heightfield(Array2::repeat(3, 3, 0.5), Vec3::new(4.0, 1.0, 4.0));
    let upside_down = Pose::from_rotation(Rotation::from_rotation_x(std::f32::consts::PI));
    let shapes = [
        SharedShape::ball(0.5),
        SharedShape::cuboid(1.0, 0.5, 1.0),
        SharedShape::round_cuboid(1.0, 0.3, 1.0, 0.2),
        SharedShape::capsule_x(1.0, 0.5),
        SharedShape::cylinder(0.5, 1.0),
        SharedShape::round_cylinder(0.3, 1.0, 0.2),
        SharedShape::compound(vec![(upside_down, SharedShape::cone(0.5, 1.0))]),
        SharedShape::compound(vec![(upside_down, SharedShape::round_cone(0.3, 1.0, 0.2))]),
        SharedShape::triangle(top[0], top[1], top[2]),
        SharedShape::round_triangle(lower(0.2)[0], lower(0.2)[1], lower(0.2)[2], 0.2),
        SharedShape::convex_hull(&pyramid(0.0)).unwrap(),
        SharedShape::round_convex_hull(&pyramid(0.2), 0.2).unwrap(),
        SharedShape::trimesh(top.to_vec(), vec![[0, 1, 2]]).unwrap(),
        SharedShape::segment(rail[0], rail[1]),
        SharedShape::polyline(rail.to_vec(), None),
        SharedShape::compound(vec![(
            Pose::from_translation(Vec3::Y * 0.5),
            SharedShape::halfspace(Vec3::Y),
        )]),
        terrain(),
        SharedShape::compound(vec![(Pose::IDENTITY, terrain())]),
        SharedShape::new(crate::custom_shape::Slab::new(Vec3::new(1.0, 0.5, 1.0))),
        voxel_room(),
        SharedShape::compound(vec![(Pose::IDENTITY, voxel_room())]),
    ];
    for (index, shape) in shapes.into_iter().enumerate() {
        let mut game = Game::default();
        game.world
            .insert_collider(ColliderBuilder::new(shape), None);
        let mut character = Character::new([0.0, 1.5, 0.0], Vec3::X);
        game.walk(&mut character, idle(), 60);
        assert_eq!(character.stance, Stance::Grounded, "on shape {index}");
        assert_near(character.position, [0.0, 0.5, 0.0], 0.01);
    }
}

#[test]
fn a_walker_crosses_a_voxel_floor_and_stops_at_a_voxel_wall() {
    let mut game = Game::default();
    game.world
        .insert_collider(ColliderBuilder::new(voxel_room()), None);
    let mut character = Character::new([0.0, 0.5, 0.1], Vec3::X);
    game.walk(&mut character, forward(), 90);
    assert_near(
        character.position,
        [5.0 - Walker::default().settings().radius, 0.5, 0.1],
        0.02,
    );
}

#[test]
fn a_disabled_platform_neither_holds_nor_carries_its_rider() {
    for disables_body in [true, false] {
        let mut game = Game::default();
        let platform = RigidBodyBuilder::kinematic_velocity_based()
            .translation(Vec3::NEG_Y * 0.5)
            .linvel(Vec3::X);
        let (body, collider) = game
            .world
            .insert(platform, ColliderBuilder::cuboid(9.0, 0.5, 9.0));
        let mut character = Character::new(Vec3::ZERO, Vec3::X);
        game.walk(&mut character, idle(), 30);
        let surface = character.ground.unwrap().surface;
        if disables_body {
            game.world.bodies[body].set_enabled(false);
        } else {
            game.world.colliders[collider].set_enabled(false);
        }
        game.walk(&mut character, idle(), 60);
        let collision = RapierCollision::new(game.world.query_pipeline(), game.time);
        assert!(collision.frame(surface, game.time).is_none());
        assert!(character.position.y < -4.0, "{}", character.position);
    }
}
