//! Cuts and blends are solid wherever their distance function says, however thin, large or endless.

use anydown::collision::{Capsule, Collision, Ray, World};
use anydown::glam::Vec3;
use anydown::motion::{Character, Input, Stance, Walker};
use anydown::shape::{Combined, Mesh, Operation, Part};
use anydown::space::Aabb;
use anydown::{Level, Pose, Scene, Shape, Solid};
use rand::RngExt;
use rand_pcg::Pcg64;

use crate::support::{assert_about, assert_near, in_cube, moved, random, rotation, world_turns};

fn combined(operation: Operation, smooth: f32, parts: impl IntoIterator<Item = Part>) -> Shape {
    Combined::new(operation, parts, smooth).unwrap().into()
}

fn at(shape: Shape, position: [f32; 3]) -> Part {
    Part::new(shape, Pose::at(position))
}

/// What characters collide with, and the triangles that are drawn and that rigid bodies rest on.
fn worlds(shape: &Shape) -> [World; 2] {
    let solid = Solid::new(shape.clone());
    let drawn = solid
        .surface()
        .into_iter()
        .map(|mesh| Solid::new(Mesh::new(mesh.positions, mesh.triangles).unwrap()));
    [
        World::new(std::slice::from_ref(&solid)).unwrap(),
        World::new(&Vec::from_iter(drawn)).unwrap(),
    ]
}

/// The height of the first ground under `y = 20` at `x`, `z`.
fn ground_height(world: &World, x: f32, z: f32) -> Option<f32> {
    world
        .cast(&Ray::new([x, 20.0, z], Vec3::NEG_Y, 40.0), 0.0)
        .map(|hit| hit.point.y)
}

fn floor_with_hatch(width: f32, thickness: f32, smooth: f32) -> Shape {
    let floor = at(Shape::cuboid([width, thickness, width]), [0.0; 3]);
    combined(
        Operation::Subtract,
        smooth,
        [floor, at(Shape::cuboid([2.0, 9.0, 2.0]), [0.0; 3])],
    )
}

#[test]
fn a_thin_floor_is_whole_up_to_its_hatch() {
    for (width, thickness, smooth) in [
        (50.0, 0.1, 0.0),
        (2000.0, 0.01, 0.0),
        (50.0, 0.0, 0.0),
        (50.0, 0.1, 0.1),
        (2000.0, 0.02, 0.1),
    ] {
        println!("{width} m wide, {thickness} m thick, smooth {smooth}");
        let mut random = random(1);
        for world in worlds(&floor_with_hatch(width, thickness, smooth)) {
            for reach in [3.0, width * 0.499] {
                for _ in 0..200 {
                    let Vec3 { x, z, .. } = in_cube(&mut random, reach);
                    match x.abs().max(z.abs()) {
                        ..0.98 => assert_eq!(ground_height(&world, x, z), None),
                        1.12.. => assert_about(
                            ground_height(&world, x, z).unwrap(),
                            thickness / 2.0,
                            0.002,
                        ),
                        _ => {}
                    }
                }
            }
        }
    }
}

#[test]
fn a_walker_stands_on_a_thin_floor_with_a_hatch_in_any_turn_of_the_world() {
    let scene = Scene::default()
        .ambient([0.0, -9.81, 0.0])
        .solid(Solid::new(floor_with_hatch(50.0, 0.1, 0.0)));
    for turn in world_turns() {
        let level = Level::new(moved(scene.clone(), Pose::new(Vec3::ZERO, turn))).unwrap();
        let mut character = Character::new(turn * Vec3::new(10.0, 0.5, 10.0), turn * Vec3::X);
        for tick in 0..120 {
            let around = level.surroundings(f64::from(tick) / 60.0, 1.0 / 60.0);
            Walker::default().step(&mut character, &Input::default(), &around);
        }
        assert_near(
            character.position,
            turn * Vec3::new(10.0, 0.05, 10.0),
            0.005,
        );
    }
}

#[test]
fn a_room_hollowed_out_of_a_box_keeps_its_thin_walls_and_its_flush_doorway() {
    let outside = at(Shape::cuboid([60.1, 6.1, 60.1]), [0.0; 3]);
    let inside = at(Shape::cuboid([60.0, 6.0, 60.0]), [0.0; 3]);
    let doorway = at(Shape::cuboid([0.05, 2.0, 1.0]), [30.025, -2.0, 0.0]);
    for world in worlds(&combined(
        Operation::Subtract,
        0.0,
        [outside, inside, doorway],
    )) {
        let distance = |from: [f32; 3], way: Vec3| {
            world
                .cast(&Ray::new(from, way, 100.0), 0.0)
                .map(|hit| hit.distance)
        };
        assert_eq!(distance([0.0, -2.0, 0.0], Vec3::X), None);
        assert_about(distance([0.0, -2.0, 0.6], Vec3::X).unwrap(), 30.0, 1e-3);
        assert_about(
            distance([40.0, -2.0, 0.6], Vec3::NEG_X).unwrap(),
            9.95,
            1e-3,
        );
        assert_about(distance([7.0, 0.0, 9.0], Vec3::NEG_Y).unwrap(), 3.0, 1e-3);
        assert_about(
            distance([30.025, -2.0, 0.0], Vec3::NEG_Y).unwrap(),
            1.0,
            1e-3,
        );
    }
}

#[test]
fn a_thin_sheet_of_your_own_function_is_solid() {
    let sheet = Shape::cuboid([20.0, 0.02, 20.0]);
    let bounds = Aabb::new([-10.0, -0.01, -10.0], [10.0, 0.01, 10.0]);
    let mut random = random(2);
    for world in worlds(&Shape::from_fn(bounds, move |point| {
        sheet.distance(point).distance
    })) {
        for _ in 0..200 {
            let Vec3 { x, z, .. } = in_cube(&mut random, 9.9);
            assert_about(ground_height(&world, x, z).unwrap(), 0.01, 0.005);
        }
    }
}

#[test]
fn a_plane_with_a_crater_is_ground_at_any_distance() {
    for smooth in [0.0, 0.5] {
        let parts = [at(Shape::Plane, [0.0; 3]), at(Shape::sphere(2.0), [0.0; 3])];
        let [exact, drawn] = worlds(&combined(Operation::Subtract, smooth, parts));
        for world in [&exact, &drawn] {
            assert_about(ground_height(world, 0.0, 0.0).unwrap(), -2.0, 0.02);
            for x in [4.0, 51.0, 104.0, 5_000.0, 100_000.0] {
                assert_about(ground_height(world, x, -x * 0.3).unwrap(), 0.0, 1e-3);
            }
        }
        assert_about(ground_height(&exact, 1e7, 0.0).unwrap(), 0.0, 1e-3);
        // From far away, a ray passes the height of the plane inside the crater, and meets its far wall.
        let hit = exact
            .cast(
                &Ray::new([-300.0, 30.0, 0.0], [10.0, -1.0, 0.0], 1000.0),
                0.0,
            )
            .unwrap();
        assert!(hit.point.x > 1.9 && hit.point.y < -0.1, "{hit:?}");
    }
}

#[test]
fn a_walker_crosses_from_a_crater_s_triangles_to_the_plane_beyond_them() {
    let parts = [at(Shape::Plane, [0.0; 3]), at(Shape::sphere(2.0), [0.0; 3])];
    let ground = anydown::Source::new("ground", combined(Operation::Subtract, 0.0, parts));
    let level = Level::new(Scene::default().planet(ground)).unwrap();
    let mut character = Character::new([5.0, 0.0, 0.0], Vec3::X);
    for tick in 0..1800 {
        let around = level.surroundings(f64::from(tick) / 60.0, 1.0 / 60.0);
        Walker::default().step(
            &mut character,
            &Input::default().moving([0.0, 1.0]),
            &around,
        );
        assert_eq!(character.stance, Stance::Grounded);
        assert_about(character.position.y, 0.0, 0.002);
    }
    assert!(character.position.x > 150.0);
}

/// The inner corner of the floor `y = 0` and the wall `x = 0`, which runs for ever along Z.
fn floor_and_wall() -> [Part; 2] {
    [
        at(Shape::Plane, [0.0; 3]),
        Part::new(Shape::Plane, Pose::IDENTITY.turned([0.0, 0.0, -90.0])),
    ]
}

#[test]
fn the_fillet_between_two_planes_is_there_at_any_distance() {
    let world = World::new(&[Solid::new(combined(
        Operation::Union,
        4.0,
        floor_and_wall(),
    ))])
    .unwrap();
    for z in [0.0, 90.0, 3000.0] {
        // Where both planes are equally far, a quadratic blend adds a quarter of its width.
        let hit = world
            .cast(&Ray::new([9.0, 9.0, z], [-1.0, -1.0, 0.0], 50.0), 0.0)
            .unwrap();
        assert_near(hit.point, [1.0, 1.0, z], 0.03);
    }
}

#[test]
fn both_faces_of_an_endless_inner_corner_are_reported() {
    let corner = at(combined(Operation::Union, 0.0, floor_and_wall()), [0.0; 3]);
    let shape = combined(
        Operation::Subtract,
        0.0,
        [corner, at(Shape::sphere(2.0), [0.0; 3])],
    );
    let world = World::new(&[Solid::new(shape)]).unwrap();
    for z in [20.0, 3000.0] {
        let mut normals = Vec::new();
        let ball = Vec3::new(0.35, 0.3, z);
        world.contacts(
            &Capsule {
                a: ball,
                b: ball,
                radius: 0.3,
            },
            0.1,
            0.0,
            &mut |hit| normals.push(hit.normal),
        );
        for face in [Vec3::X, Vec3::Y] {
            assert!(
                normals.iter().any(|normal| normal.dot(face) > 0.999),
                "{face} at {z}: {normals:?}"
            );
        }
    }
}

/// Half of them have round sizes and places, so that faces coincide and touch.
fn any_cut(random: &mut Pcg64, depth: u32) -> Shape {
    let is_aligned = random.random_bool(0.5);
    let mut parts = Vec::new();
    for _ in 0..random.random_range(2..5) {
        let size = in_cube(random, 4.0) + 5.0;
        let size = if is_aligned { size.round() } else { size };
        let shape = match random.random_range(0..8) {
            0 => Shape::sphere(size.x * 0.5),
            1 => Shape::Cylinder {
                radius: size.x * 0.5,
                height: size.y,
                rounding: 0.0,
            },
            2 => Shape::torus(size.x * 0.5 + 1.0, 0.5),
            3 => Shape::cuboid(size.with_y(0.03)),
            4 => Shape::Plane,
            5 if depth > 0 => any_cut(random, depth - 1),
            _ => Shape::cuboid(size),
        };
        let position = in_cube(random, 2.0);
        let pose = if is_aligned {
            Pose::at(position.round())
        } else {
            Pose::new(position, rotation(random))
        };
        parts.push(Part::new(shape, pose));
    }
    let operations = [
        Operation::Union,
        Operation::Intersect,
        Operation::Subtract,
        Operation::Subtract,
    ];
    combined(operations[random.random_range(0..4)], 0.0, parts)
}

#[test]
fn no_ray_gets_into_a_random_cut_without_meeting_its_surface() {
    let seeds = std::env::var("ANYDOWN_SEEDS").map_or(60, |count| count.parse().unwrap());
    let mut crossings = 0;
    for seed in 0..seeds {
        let mut random = random(seed);
        let shape = any_cut(&mut random, 1);
        let world = World::new(&[Solid::new(shape.clone())]).unwrap();
        for _ in 0..500 {
            let [from, to] = [8.0, 4.0].map(|half| in_cube(&mut random, half));
            if shape.distance(from).distance < 0.03 {
                continue;
            }
            let hit = world.cast(&Ray::new(from, to - from, from.distance(to)), 0.0);
            if let Some(hit) = hit {
                let gap = shape.distance(hit.point).distance;
                assert!(
                    gap.abs() < 0.03,
                    "seed {seed}: met a surface {gap} m from the true one at {}",
                    hit.point
                );
            }
            if shape.distance(to).distance < -0.03 {
                assert!(
                    hit.is_some(),
                    "seed {seed}: nothing between {from} and {to}"
                );
                crossings += 1;
            }
        }
    }
    assert!(crossings > seeds * 10);
}

#[track_caller]
fn assert_closest_point(shape: &Shape, point: [f32; 3], closest: [f32; 3]) {
    let expected = Vec3::from(point) - Vec3::from(closest);
    let found = shape.distance(point);
    assert_about(found.distance, expected.length(), 1e-3);
    assert_near(found.normal, expected.normalize(), 2e-3);
}

#[test]
fn over_a_round_hole_the_closest_point_is_on_its_rim() {
    let hole = Shape::Cylinder {
        radius: 3.0,
        height: 4.0,
        rounding: 0.0,
    };
    let parts = [
        at(Shape::cuboid([40.0, 0.2, 40.0]), [0.0; 3]),
        at(hole, [0.0; 3]),
    ];
    let floor = combined(Operation::Subtract, 0.0, parts);
    for degrees in (0..360).step_by(7) {
        let (sin, cos) = (degrees as f32).to_radians().sin_cos();
        let at_radius = |radius: f32, y: f32| [radius * cos, y, radius * sin];
        assert_closest_point(&floor, at_radius(1.0, 1.0), at_radius(3.0, 0.1));
        assert_closest_point(&floor, at_radius(1.0, 0.0), at_radius(3.0, 0.0));
        assert_closest_point(&floor, at_radius(1.0, 5.0), at_radius(3.0, 0.1));
        assert_closest_point(&floor, at_radius(2.9, -9.0), at_radius(3.0, -0.1));
    }
}

#[test]
fn a_cutter_s_faces_in_the_air_do_not_pull() {
    // The second pit's cutter ends flush with the ground.
    for (height, center) in [(6.0, 0.0), (3.0, -1.5)] {
        let cutter = at(Shape::cuboid([6.0, height, 6.0]), [0.0, center, 0.0]);
        let pit = combined(
            Operation::Subtract,
            0.0,
            [at(Shape::Plane, [0.0; 3]), cutter],
        );
        assert_closest_point(&pit, [0.5, 1.0, 0.0], [3.0, 0.0, 0.0]);
        assert_closest_point(&pit, [0.5, 2.9, 0.0], [3.0, 0.0, 0.0]);
        assert_closest_point(&pit, [0.0, -0.2, 1.0], [0.0, -0.2, 3.0]);
        assert_closest_point(&pit, [0.0, -1.0, 0.1], [0.0, -3.0, 0.1]);
    }
}

#[test]
fn over_a_pit_with_a_blended_rim_gravity_is_toward_the_rim() {
    let parts = [
        at(Shape::Plane, [0.0; 3]),
        at(Shape::cuboid([6.0; 3]), [0.0; 3]),
    ];
    let pit = combined(Operation::Subtract, 0.4, parts);
    // Where both faces are equally far, a quadratic blend removes a quarter of its width.
    assert_closest_point(&pit, [1.1, 1.9, 0.0], [3.1, -0.1, 0.0]);
}

#[test]
fn the_distance_to_a_random_cut_leads_to_material_and_has_none_within_it() {
    let seeds = std::env::var("ANYDOWN_SEEDS").map_or(1500, |count| count.parse().unwrap());
    for seed in 0..seeds {
        let mut random = random(seed);
        let shape = any_cut(&mut random, 1);
        let samples: Vec<Vec3> = (0..2000).map(|_| in_cube(&mut random, 6.0)).collect();
        let is_material = |point: &&Vec3| shape.distance(**point).distance < 0.0;
        let material: Vec<&Vec3> = samples.iter().filter(is_material).collect();
        if material.is_empty() {
            continue;
        }
        let world = World::new(&[Solid::new(shape.clone())]).unwrap();
        for &point in &samples[..100] {
            let found = shape.distance(point);
            if found.distance <= 0.0 {
                continue;
            }
            for inside in &material {
                let gap = point.distance(**inside);
                assert!(
                    gap > found.distance - 0.02,
                    "seed {seed}: {inside} is closer to {point}"
                );
            }
            let closest = point - found.normal * found.distance;
            let touch = Ray::new(closest, Vec3::X, 0.0).radius(0.06);
            assert!(
                world.cast(&touch, 0.0).is_some(),
                "seed {seed}: {point} is pulled to thin air at {closest}"
            );
        }
    }
}

#[test]
fn the_distance_to_a_random_blended_cut_ends_on_its_surface_and_has_no_material_within_it() {
    let seeds = std::env::var("ANYDOWN_SEEDS").map_or(24, |count| count.parse().unwrap());
    // A blend can feather a wall to nothing, and its rim is then known to within one cell of the contouring.
    let cell_width = 0.16;
    for seed in 0..seeds {
        let mut random = random(seed);
        let radius = random.random_range(3.0..5.0);
        let smooth = random.random_range(0.2..1.5);
        let size = in_cube(&mut random, 2.0) + 5.0;
        let pose = Pose::new(in_cube(&mut random, 3.0), rotation(&mut random));
        let mut parts = vec![
            Part::new(Shape::sphere(radius), Pose::IDENTITY),
            Part::new(Shape::cuboid(size), pose),
        ];
        if random.random_bool(0.5) {
            parts.reverse();
        }
        let operation = [Operation::Subtract, Operation::Intersect][random.random_range(0..2)];
        let shape = combined(operation, smooth, parts);

        let samples: Vec<Vec3> = (0..4000).map(|_| in_cube(&mut random, 7.0)).collect();
        let is_material = |point: &&Vec3| shape.distance(**point).distance < 0.0;
        let material: Vec<&Vec3> = samples.iter().filter(is_material).collect();
        if material.is_empty() {
            continue;
        }
        for &point in &samples[..100] {
            let found = shape.distance(point);
            if found.distance <= 0.0 {
                continue;
            }
            let closest = point - found.normal * found.distance;
            let gap = shape.distance(closest).distance;
            assert!(
                gap.abs() < cell_width,
                "seed {seed}: {point} is pulled to thin air at {closest}"
            );
            let is_closer = |inside: &&&Vec3| point.distance(***inside) < found.distance - 0.02;
            assert_eq!(
                material.iter().find(is_closer),
                None,
                "seed {seed}: material is closer to {point} than {found:?}"
            );
        }
    }
}

fn gravity_toward(shape: Shape, point: [f32; 3]) -> Vec3 {
    let mut scene = Scene::default();
    scene.sources.push(anydown::Source::new("cut", shape));
    scene.field().unwrap().gravity(point, 0.0)
}

#[test]
fn a_source_of_which_nothing_is_left_does_not_pull() {
    let ball = |radius: f32, x: f32| at(Shape::sphere(radius), [x, 0.0, 0.0]);
    for smooth in [0.0, 0.5] {
        let cut_away = combined(
            Operation::Subtract,
            smooth,
            [ball(3.0, 0.0), ball(5.0, 0.0)],
        );
        let disjoint = combined(
            Operation::Intersect,
            smooth,
            [ball(1.0, -3.0), ball(1.0, 3.0)],
        );
        assert_eq!(gravity_toward(cut_away, [0.0, 6.0, 0.0]), Vec3::ZERO);
        assert_eq!(gravity_toward(disjoint, [0.0, 6.0, 0.0]), Vec3::ZERO);
    }
}

#[test]
fn an_arc_of_a_circle_with_no_thickness_pulls() {
    let circle = at(Shape::torus(5.0, 0.0), [0.0; 3]);
    let cutter = at(Shape::cuboid([6.0, 6.0, 12.0]), [-3.0, 0.0, 0.0]);
    let arc = combined(Operation::Subtract, 0.0, [circle, cutter]);
    let gravity = gravity_toward(arc, [5.0, 2.0, 0.0]);
    assert!(
        gravity.normalize().abs_diff_eq(Vec3::NEG_Y, 1e-3),
        "{gravity}"
    );
}
