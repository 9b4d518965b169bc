//! Walls, corners, ceilings and posts.

use anydown::glam::{Vec2, Vec3};
use anydown::motion::CameraSettings;
use anydown::shape::Mesh;
use anydown::{Level, Scene, Shape, Solid};
use rand::RngExt;

use crate::stage::{FLAT, FORWARD, RIGHT, STILL, block, stages, tuned};
use crate::support::{assert_about, assert_near, globe, in_cube, random, rotation, scene, sheet};
use crate::walk::{LEVELS, MESHES, Terrain, action_camera, walk};

/// Half a metre in a frame at 60 Hz, in m/s.
const POP_SPEED: f32 = 30.0;

#[test]
fn a_post_ten_centimetres_thick_does_not_move_the_camera() {
    let posts = [
        "shape = { type = 'cylinder', radius = 0.05, height = 8 }",
        "shape = { type = 'box', size = [0.1, 8, 0.1] }\nrotation = [0, 30, 0]",
        // The top of this one is level with the eyes.
        "shape = { type = 'box', size = [0.1, 2.9, 0.1] }",
        "shape = { type = 'capsule', radius = 0.05, height = 12 }\nrotation = [0, 0, 35]",
        "shape = { type = 'hull', points = [[-0.05, 0, 0], [0.05, 0, 0], [0, 0, 0.08], [-0.05, 5, 0], [0.05, 5, 0], [0, 5, 0.08]] }",
    ];
    for post in posts {
        let at = |x: f32, z: f32| format!("[[solid]]\n{post}\nposition = [{x}, 0, {z}]\n");
        let text = [
            FLAT,
            &at(3.0, 0.5),
            &at(5.0, 2.0),
            &at(5.0, 4.0),
            &at(7.0, 5.5),
        ]
        .concat();
        for mut stage in stages(&text, [0.0; 3], CameraSettings::default()) {
            for shot in stage.run(2.0, RIGHT) {
                assert!(
                    shot.boom().distance(Vec3::Z * 6.0) < 1e-3,
                    "{post}: {shot:?}"
                );
            }
        }
    }
}

#[test]
fn a_post_that_is_part_of_the_levels_mesh_passes_too_but_a_sheet_does_not() {
    let tube = sheet(1, 8, |u, v| {
        let (sin, cos) = (v.fract() * std::f32::consts::TAU).sin_cos();
        Vec3::new(3.0 + 0.05 * cos, 4.0 * u, 2.0 + 0.05 * sin)
    });
    let wall = sheet(1, 1, |u, v| Vec3::new(9.0 + 20.0 * v, 4.0 * u, 3.0));
    let first_of_wall = tube.vertices().len() as u32;
    let vertices = tube.vertices().iter().chain(wall.vertices()).copied();
    let wall_faces = wall
        .triangles()
        .iter()
        .map(|face| face.map(|corner| corner + first_of_wall));
    let mesh = Mesh::new(vertices, tube.triangles().iter().copied().chain(wall_faces)).unwrap();
    let shape = Shape::from(mesh);
    for mut stage in stages(FLAT, [0.0; 3], CameraSettings::default()) {
        let placed = Solid::new(shape.clone()).placed(anydown::Pose::new(Vec3::ZERO, stage.turn));
        stage.level.add_solid(placed).unwrap();
        for shot in stage.run(1.0, RIGHT) {
            assert_near(shot.boom(), [0.0, 0.0, 6.0], 1e-3);
        }
        assert_about(stage.after(3.0, RIGHT).boom().z, 2.8, 0.01);
    }
}

#[test]
fn a_post_neither_hides_a_wall_just_behind_it_nor_holds_the_camera_inside_it() {
    let post = block([-0.05, 0.0, 2.95], [0.05, 4.0, 3.05]);
    for gap in [0.05, 0.15, 0.3, 0.5, 1.0] {
        let wall = block([-9.0, 0.0, 3.05 + gap], [9.0, 4.0, 3.06 + gap]);
        for mut stage in stages(
            &[FLAT, &post, &wall].concat(),
            [0.0; 3],
            CameraSettings::default(),
        ) {
            assert!(stage.step(STILL).camera.position.z < 3.05 + gap - 0.09);
        }
    }
    for mut stage in stages(
        &[FLAT, &post].concat(),
        [0.0; 3],
        tuned(|settings| settings.distance = 3.0),
    ) {
        let from_post = stage.step(STILL).boom() - Vec3::Z * 3.0;
        assert!((0.14..0.3).contains(&from_post.length()), "{from_post}");
    }
}

#[test]
fn the_camera_eases_in_before_a_corner_and_out_after_it() {
    let text = [FLAT, &block([6.0, 0.0, 1.5], [12.0, 4.0, 9.0])].concat();
    for mut stage in stages(&text, [0.0; 3], CameraSettings::default()) {
        let shots = stage.run(5.5, RIGHT);
        assert!(stage.peak_speed(&shots) < 17.0);
        for shot in &shots {
            let camera = shot.camera.position;
            let outside = (camera.clamp(Vec3::new(6.0, 0.0, 1.5), Vec3::new(12.0, 4.0, 9.0))
                - camera)
                .length();
            assert!(
                outside > 0.19 && shot.degrees_off_center() < 10.0,
                "{shot:?}"
            );
            assert_near(shot.aim(), Vec3::NEG_Z, 1e-3);
        }
        assert_about(shots.last().unwrap().boom().z, 6.0, 0.01);
    }
}

#[test]
fn a_sudden_step_behind_a_corner_is_no_pop_unless_the_settings_ask_for_one() {
    let text = [FLAT, &block([0.3, 0.0, 1.0], [12.0, 4.0, 9.0])].concat();
    for mut stage in stages(&text, [0.0; 3], CameraSettings::default()) {
        stage.step(STILL);
        let shots = stage.run(1.5, RIGHT);
        assert!(stage.peak_speed(&shots) < POP_SPEED);
        for shot in &shots {
            let camera = shot.camera.position;
            let outside = Vec2::new(0.3 - camera.x, 1.0 - camera.z).max(Vec2::ZERO);
            assert!(outside.length() > 0.19, "{shot:?}");
            assert!(
                shot.degrees_off_center() < 25.0 || shot.boom().length() < 0.9,
                "{shot:?}"
            );
        }
        assert_near(shots.last().unwrap().boom(), [0.0, 0.0, 0.8], 0.02);
    }
    for mut stage in stages(
        &text,
        [0.0; 3],
        tuned(|settings| settings.pull_in_time = 0.0),
    ) {
        for shot in stage.run(1.0, RIGHT) {
            assert!(shot.degrees_off_center() < 0.1 && (shot.feet.x < 0.3 || shot.boom().z < 0.81));
        }
    }
}

#[test]
fn a_flick_of_the_view_past_a_pillar_is_not_held_back() {
    let text = [FLAT, &block([1.0, 0.0, -1.0], [2.0, 4.0, 2.0])].concat();
    for mut stage in stages(&text, [0.0; 3], CameraSettings::default()) {
        stage.after(0.1, STILL);
        stage.rig.look(90.0, 0.0);
        let shot = stage.step(STILL);
        assert_near(shot.aim(), Vec3::NEG_X, 1e-3);
        assert_near(shot.boom(), [0.8, 0.0, 0.0], 0.01);
    }
}

#[test]
fn in_a_tunnel_the_camera_gives_up_its_offsets_and_keeps_its_distance() {
    let roof = block([-9.0, 2.1, -50.0], [9.0, 3.0, 50.0]);
    let side = block([0.5, 0.0, -50.0], [1.0, 3.0, 50.0]);
    let settings = tuned(|settings| {
        settings.rise = 1.0;
        settings.shoulder = 0.8;
    });
    for mut stage in stages(&[FLAT, &roof, &side].concat(), [0.0; 3], settings) {
        assert_near(stage.after(1.0, FORWARD).boom(), [0.25, 0.35, 6.0], 0.05);
    }
}

#[test]
fn a_wall_behind_shortens_the_boom_along_the_line_of_sight() {
    let text = [FLAT, &block([-9.0, 0.0, 7.0], [9.0, 4.0, 8.0])].concat();
    for mut stage in stages(&text, [0.0; 3], tuned(|settings| settings.shoulder = 0.6)) {
        stage.step(STILL);
        for shot in stage.run(0.6, -FORWARD) {
            assert_near(shot.camera.position.with_z(0.0), [0.6, 1.5, 0.0], 1e-3);
        }
        // Close up, the offset would put the character out of the picture.
        for shot in stage.run(1.0, Vec2::NEG_Y) {
            assert!(
                shot.boom().length() < 0.05 || shot.degrees_off_center() < 20.0,
                "{shot:?}"
            );
        }
    }
}

#[test]
fn a_wall_that_slides_in_behind_the_character_eases_the_camera_in() {
    let door = block([2.0, 0.0, 2.0], [22.0, 4.0, 8.0]) + "motion.velocity = [-4, 0, 0]\n";
    for mut stage in stages(&[FLAT, &door].concat(), [0.0; 3], CameraSettings::default()) {
        let shots = stage.run(2.0, STILL);
        assert!(stage.peak_speed(&shots) < POP_SPEED);
        for shot in &shots {
            let edge = 2.0 - 4.0 * shot.time as f32;
            let camera = shot.camera.position;
            assert!(camera.x < edge - 0.09 || camera.z < 1.91, "{shot:?}");
        }
        assert_near(shots.last().unwrap().boom(), [0.0, 0.0, 1.8], 0.02);
    }
}

fn assert_smooth_walks(terrain: &Terrain, seconds: u32) {
    for settings in [CameraSettings::default(), action_camera()] {
        let tally = walk(terrain, settings, seconds, 1);
        assert!(tally.pops == 0 && tally.in_wall == 0, "{tally:?}");
        assert!(
            tally.hidden + tally.off_center < tally.frames / 25,
            "{tally:?}"
        );
        assert!(
            tally.total_distance / tally.frames as f32 > 2.5,
            "{tally:?}"
        );
    }
}

#[test]
fn a_random_walk_among_boxes_never_pops() {
    let mut rng = random(4);
    let mut scene: Scene = scene(FLAT);
    let hall = Solid::new(Shape::cuboid([40.0, 16.0, 40.0])).shell(1.0);
    scene.solids.push(hall);
    for _ in 0..60 {
        let size = in_cube(&mut rng, 2.0).abs() + 0.3;
        let position = in_cube(&mut rng, 19.0).with_y(rng.random_range(0.0..3.0));
        let pose = anydown::Pose::new(position, rotation(&mut rng));
        scene
            .solids
            .push(Solid::new(Shape::cuboid(size)).placed(pose));
    }
    let terrain = Terrain {
        level: Level::new(scene).unwrap(),
        starts: vec![Vec3::ZERO],
    };
    assert_smooth_walks(&terrain, 60);
}

#[test]
fn a_random_walk_on_a_jagged_planet_never_pops() {
    let ball = globe(15.0, 16);
    let lumpy = |vertex: &Vec3| *vertex * (1.0 + 0.15 * (vertex.x * 7.0 + vertex.z * 3.0).sin());
    let mesh = Mesh::new(ball.vertices().iter().map(lumpy), ball.triangles().to_vec());
    assert_smooth_walks(&Terrain::planet(mesh.unwrap()), 60);
}

#[test]
#[ignore = "needs ANYDOWN_TEST_DATA"]
fn short_random_walks_on_other_peoples_meshes_and_levels_never_pop() {
    for name in MESHES.iter().chain(&LEVELS) {
        println!("{name}");
        assert_smooth_walks(&Terrain::load(name), 30);
    }
}

#[test]
fn side_on_the_walls_and_roofs_of_the_level_do_not_pull_the_camera_in() {
    let settings = tuned(|settings| {
        settings.distance = 15.0;
        settings.rise = 0.9;
        settings.lag = 0.1;
        settings.look_ahead = 0.4;
    });
    let text = [
        "plane_lock = [0, 0, 1]\n",
        FLAT,
        &block([-9.0, 0.0, -3.0], [-2.0, 6.0, 3.0]),
        &block([-2.0, 0.0, -3.0], [3.0, 5.0, 3.0]),
        &block([6.0, 1.9, -3.0], [30.0, 12.0, 3.0]),
        &block([14.0, 0.0, -3.0], [30.0, 2.0, 3.0]),
    ];
    // The character runs off a ledge, falls down a wall, runs under a roof to its end, and comes back.
    for mut stage in stages(&text.concat(), [0.0, 5.0, 0.0], settings) {
        let there = stage.run(4.5, Vec2::X);
        assert_about(there.last().unwrap().feet.x, 13.7, 0.05);
        let back = stage.run(3.0, Vec2::NEG_X);
        for shot in there.iter().chain(&back) {
            assert_about(shot.camera.position.z, 15.0, 0.01);
        }
        assert!(back.iter().any(|shot| shot.boom().x < -1.2));
    }
}
