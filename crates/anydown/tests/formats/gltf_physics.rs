//! Colliders, bodies and gravity volumes, in each form that the glTF extensions have had.

use std::f32::consts::{FRAC_1_SQRT_2, FRAC_PI_2, SQRT_2};

use anydown::Scene;
use anydown::glam::Vec3;
use anydown::scene::Body;
use serde_json::{Value, json};

use crate::folder::assert_says;
use crate::gltf_builder::{CUBE_VERTICES, Gltf, ground_distance};
use crate::support::{assert_about, assert_near};

const QUARTER_TURN_ABOUT_Y: [f32; 4] = [0.0, FRAC_1_SQRT_2, 0.0, FRAC_1_SQRT_2];
const IMPORT: &str = "[[import]]\nfile = 'a.gltf'";

fn omi(body: Value) -> Value {
    json!({ "OMI_physics_body": body })
}

fn khr(body: Value) -> Value {
    json!({ "KHR_physics_rigid_bodies": body })
}

/// A file with these nodes, and with `shapes` in the list of each extension.
fn file(shapes: Value, nodes: Value) -> Gltf {
    let extensions = json!({
        "OMI_physics_shape": { "shapes": shapes },
        "OMI_collider": { "colliders": shapes },
        "KHR_implicit_shapes": { "shapes": shapes },
    });
    Gltf::cube().with(json!({ "extensions": extensions, "nodes": nodes }))
}

fn cuboid(size: [f32; 3]) -> Value {
    json!({ "type": "box", "box": { "size": size } })
}

fn omi_collider() -> Value {
    omi(json!({ "collider": { "shape": 0 } }))
}

fn khr_collider() -> Value {
    khr(json!({ "collider": { "geometry": { "shape": 0 } } }))
}

fn level_with(shape: Value, node: Value) -> Scene {
    file(json!([shape]), json!([node])).load().unwrap().scene
}

fn body_distance(body: &Body, point: [f32; 3]) -> f32 {
    body.shape
        .distance(body.pose.to_local(point.into()))
        .distance
}

#[test]
fn every_form_of_collider_is_ground() {
    let flat = json!({ "type": "box", "size": [20, 1, 20] });
    let on_child = |shape: Value| json!([{ "children": [1], "extensions": omi(json!({ "type": "static" })) }, { "extensions": shape }]);
    for shape in [cuboid([20.0, 1.0, 20.0]), flat.clone()] {
        for nodes in [
            json!([{ "extensions": omi_collider() }]),
            json!([{ "extensions": khr_collider() }]),
            json!([{ "extensions": khr(json!({ "collider": { "shape": 0 } })) }]),
            on_child(json!({ "OMI_physics_shape": { "shape": 0 } })),
            on_child(json!({ "OMI_collider": { "collider": 0 } })),
            json!([{ "extensions": { "OMI_collider": flat } }]),
        ] {
            let file = file(json!([shape]), nodes);
            file.assert_distances(&[([9.0, 3.0, 9.0], 2.5), ([14.0, 0.0, 0.0], 4.0)]);
            let field = file.load().unwrap().scene.field().unwrap();
            assert_near(
                field.gravity([14.0, 0.0, 0.0], 0.0),
                [0.0, -9.80665, 0.0],
                1e-5,
            );
        }
    }
}

#[test]
fn each_extension_has_its_own_defaults_and_its_own_height_of_a_capsule() {
    let old_collider = json!({ "OMI_collider": { "collider": 0 } });
    let capsule = |keys: Value| json!({ "type": "capsule", "capsule": keys });
    // Each is a shape, the extension that uses it, and how far it reaches along X and Y.
    for (shape, extension, radius, top) in [
        (json!({ "type": "box" }), omi_collider(), 0.5, 0.5),
        (json!({ "type": "sphere" }), khr_collider(), 0.5, 0.5),
        (
            json!({ "type": "sphere", "radius": 40 }),
            omi_collider(),
            40.0,
            40.0,
        ),
        (json!({ "type": "capsule" }), omi_collider(), 0.5, 1.0),
        (json!({ "type": "capsule" }), old_collider.clone(), 0.5, 1.0),
        (json!({ "type": "capsule" }), khr_collider(), 0.25, 0.5),
        (json!({ "type": "cylinder" }), omi_collider(), 0.5, 1.0),
        (json!({ "type": "cylinder" }), khr_collider(), 0.25, 0.25),
        (capsule(json!({ "height": 4 })), omi_collider(), 0.5, 2.5),
        (
            capsule(json!({ "height": 4, "radiusBottom": 1, "radiusTop": 1 })),
            omi_collider(),
            1.0,
            3.0,
        ),
        (
            capsule(json!({ "height": 4, "radiusBottom": 1, "radiusTop": 1 })),
            khr_collider(),
            1.0,
            3.0,
        ),
        (
            capsule(json!({ "height": 4, "radius": 1 })),
            omi_collider(),
            1.0,
            2.0,
        ),
        (
            json!({ "type": "capsule", "height": 4 }),
            old_collider.clone(),
            0.5,
            2.0,
        ),
        (json!({ "type": "hull", "mesh": 0 }), old_collider, 1.0, 1.0),
        (
            json!({ "type": "trimesh", "trimesh": { "mesh": 0 } }),
            omi_collider(),
            1.0,
            1.0,
        ),
    ] {
        println!("{shape} in {extension}");
        let scene = level_with(shape, json!({ "extensions": extension }));
        assert_about(
            ground_distance(&scene, [50.0, 0.0, 0.0], 0.0),
            50.0 - radius,
            1e-4,
        );
        assert_about(
            ground_distance(&scene, [0.0, 50.0, 0.0], 0.0),
            50.0 - top,
            1e-4,
        );
    }
}

#[test]
fn a_tapered_capsule_is_the_hull_of_its_two_spheres() {
    for (bottom, top) in [(2.0, 0.5), (0.0, 1.5), (6.0, 1.0)] {
        let shape = json!({ "type": "capsule", "capsule": { "height": 4, "radiusBottom": bottom, "radiusTop": top } });
        let scene = level_with(shape, json!({ "extensions": khr_collider() }));
        for step in 0..=24 {
            let angle = step as f32 / 24.0 * std::f32::consts::PI;
            let point = Vec3::new(libm::sinf(angle), libm::cosf(angle), 0.0) * 9.0;
            // The hull is the union of all the spheres between the two.
            let to_sphere =
                |t: f32| point.distance(Vec3::Y * (4.0 * t - 2.0)) - (bottom + (top - bottom) * t);
            let expected = (0..=1000)
                .map(|i| to_sphere(i as f32 / 1000.0))
                .fold(f32::INFINITY, f32::min);
            assert_about(ground_distance(&scene, point.into(), 0.0), expected, 1e-3);
        }
    }
}

#[test]
fn a_nodes_scale_stretches_mirrors_shears_or_disables_its_shape() {
    let scaled = |shape: Value, scale: [f32; 3]| {
        level_with(
            shape,
            json!({ "scale": scale, "extensions": omi_collider() }),
        )
    };
    let cone = json!({ "type": "cylinder", "cylinder": { "radiusBottom": 1, "radiusTop": 0 } });
    for (scene, point, distance) in [
        (
            scaled(json!({ "type": "box" }), [1.0, -2.0, 3.0]),
            [0.0, 5.0, 4.5],
            5.0,
        ),
        (
            scaled(json!({ "type": "sphere" }), [2.0, 4.0, 6.0]),
            [0.0, 0.0, 9.0],
            6.0,
        ),
        (
            scaled(json!({ "type": "cylinder" }), [2.0, 1.0, 8.0]),
            [9.0, 0.0, 0.0],
            8.0,
        ),
        (
            scaled(json!({ "type": "capsule" }), [1.0, 3.0, 1.0]),
            [0.0, 9.0, 0.0],
            6.0,
        ),
        (scaled(cone, [1.0, -1.0, 1.0]), [1.0, 4.0, 0.0], 3.0),
    ] {
        assert_about(ground_distance(&scene, point, 0.0), distance, 0.02);
    }
    assert!(
        scaled(json!({ "type": "sphere" }), [0.0; 3])
            .solids
            .is_empty()
    );

    // A cube that is turned 45° under a stretch along X is a rhombus, with corners at x = 3√2 and z = √2.
    let eighth_turn = [
        0.0,
        libm::sinf(FRAC_PI_2 / 4.0),
        0.0,
        libm::cosf(FRAC_PI_2 / 4.0),
    ];
    let nodes = json!([{ "scale": [3, 1, 1], "children": [1] }, { "rotation": eighth_turn, "extensions": omi_collider() }]);
    let distances = [
        ([9.0, 0.0, 0.0], 9.0 - 3.0 * SQRT_2),
        ([0.0, 0.0, 9.0], 9.0 - SQRT_2),
    ];
    file(json!([cuboid([2.0; 3])]), nodes).assert_distances(&distances);
}

#[test]
fn a_plane_is_a_half_space_or_a_sheet() {
    let plane = |keys: Value| {
        level_with(
            json!({ "type": "plane", "plane": keys }),
            json!({ "extensions": khr_collider() }),
        )
    };
    assert_about(
        ground_distance(&plane(json!({})), [900.0, -2.0, 0.0], 0.0),
        -2.0,
        1e-4,
    );
    assert_about(
        ground_distance(
            &plane(json!({ "doubleSided": true })),
            [900.0, -2.0, 0.0],
            0.0,
        ),
        2.0,
        1e-4,
    );
    assert_about(
        ground_distance(&plane(json!({ "sizeX": 4 })), [5.0, 4.0, 900.0], 0.0),
        5.0,
        1e-4,
    );
}

#[test]
fn a_collider_may_take_its_triangles_from_a_node_outside_the_scene() {
    // The gap between the two cubes is open, unless the collider is their hull.
    for (is_convex, over_the_gap) in [(false, 5.0), (true, 4.0)] {
        let collider =
            khr(json!({ "collider": { "geometry": { "node": 1, "convexHull": is_convex } } }));
        let mut file = Gltf::cube().with(json!({
            "scenes": [{ "nodes": [0] }],
            "nodes": [
                { "translation": [0, 10, 0], "extensions": collider },
                { "mesh": 0, "children": [2], "weights": [1] },
                { "mesh": 0, "translation": [8, 0, 0], "weights": [1] },
            ],
        }));
        let shifted = file.vectors([Vec3::Z * 30.0; CUBE_VERTICES]);
        file.primitive()["targets"] = json!([{ "POSITION": shifted }]);
        file.assert_distances(&[([8.0, 15.0, 30.0], 4.0), ([4.0, 15.0, 30.0], over_the_gap)]);
    }
}

#[test]
fn a_dynamic_body_is_loose_with_its_mass_and_all_of_its_colliders() {
    let old_shape = json!({ "OMI_collider": { "collider": 0 } });
    for (motion, collider) in [
        (
            omi(json!({ "motion": { "type": "dynamic", "mass": 10, "gravityFactor": 0.5 } })),
            omi_collider(),
        ),
        (
            omi(json!({ "type": "rigid", "mass": 10, "gravityFactor": 0.5 })),
            old_shape,
        ),
        (
            khr(json!({ "motion": { "mass": 10, "gravityFactor": 0.5 } })),
            khr_collider(),
        ),
    ] {
        let file = file(
            json!([cuboid([2.0; 3])]),
            json!([
                { "translation": [0, 5, 0], "rotation": QUARTER_TURN_ABOUT_Y, "children": [1, 2, 4], "extensions": motion },
                { "translation": [3, 0, 0], "extensions": collider },
                { "children": [3], "mesh": 0 },
                { "translation": [-3, 0, 0], "extensions": collider },
                { "translation": [0, 20, 0], "children": [5], "extensions": motion },
                { "extensions": collider },
                { "mesh": 0, "translation": [0, -1, 0] },
            ]),
        );
        let moved = "[[import]]\nfile = 'a.gltf'\nposition = [100, 0, 0]";
        for (loaded, x) in [(file.load(), 0.0), (file.load_through(moved), 100.0)] {
            let scene = loaded.unwrap().scene;
            let [dumbbell, single] = &scene.bodies[..] else {
                panic!("{:?}", scene.bodies)
            };
            assert_eq!((dumbbell.mass, dumbbell.gravity_scale), (10.0, 0.5));
            for (point, distance) in [
                ([x, 5.0, 0.0], 2.0),
                ([x, 9.0, 3.0], 3.0),
                ([x, 9.0, -3.0], 3.0),
            ] {
                assert_about(body_distance(dumbbell, point), distance, 1e-4);
            }
            assert_about(body_distance(single, [x, 30.0, 0.0]), 4.0, 1e-4);
            // The floor has no collider, and nothing of either body is left hanging in the air.
            assert_eq!(scene.solids.len(), 1);
            assert_about(ground_distance(&scene, [x, 5.0, 0.0], 0.0), 5.0, 1e-4);
        }
    }
}

#[test]
fn a_dynamic_body_starts_with_its_velocities_and_is_drawn_as_its_mesh() {
    let motion = json!({ "linearVelocity": [0, 0, -2], "angularVelocity": [3, 0, 0] });
    let body = khr(json!({ "motion": motion }));
    let nodes = json!([
        { "mesh": 0, "rotation": QUARTER_TURN_ABOUT_Y, "children": [1], "extensions": body },
        { "translation": [0, 4, 0], "extensions": khr_collider() },
    ]);
    let file = file(json!([{ "type": "sphere" }]), nodes);
    // The node turns a quarter about Y, and the import another.
    let turned = "[[import]]\nfile = 'a.gltf'\nrotation = [0, 90, 0]";
    for (loaded, velocity, spin) in [
        (file.load(), [-2.0, 0.0, 0.0], [0.0, 0.0, -3.0]),
        (file.load_through(turned), [0.0, 0.0, 2.0], [-3.0, 0.0, 0.0]),
    ] {
        let body = loaded.unwrap().scene.bodies.remove(0);
        assert_near(body.velocity, velocity, 1e-4);
        assert_near(body.spin, spin, 1e-4);
        assert_about(body_distance(&body, [0.0, 10.0, 0.0]), 5.5, 1e-4);
        let above = body.pose.to_local(Vec3::Y * 10.0);
        assert_about(body.model.unwrap().distance(above).distance, 9.0, 1e-4);
    }
}

#[test]
fn meshes_are_only_scenery_where_there_are_colliders() {
    let nodes = json!([{ "mesh": 0, "extensions": khr_collider() }, { "mesh": 0, "extras": { "anydown": { "collides": true } } }]);
    let file = file(json!([cuboid([4.0; 3])]), nodes);
    for loaded in [file.load(), file.load_through(IMPORT)] {
        let roles = Vec::from_iter(
            loaded
                .unwrap()
                .scene
                .solids
                .iter()
                .map(|solid| (solid.collides, solid.visible)),
        );
        assert_eq!(roles, [(true, false), (false, true), (true, true)]);
    }
}

#[test]
fn a_kinematic_body_keeps_its_velocities_and_carries_its_parts() {
    // The node's −Z is the world's −X. After a second the arm has swung from the world's −Z to its −X.
    for mut motion in [json!({ "isKinematic": true }), json!({ "mass": 0 })] {
        motion["linearVelocity"] = json!([0, 0, -2]);
        motion["angularVelocity"] = json!([0, FRAC_PI_2, 0]);
        let body = khr(json!({ "motion": motion }));
        let file = file(
            json!([cuboid([2.0; 3])]),
            json!([
                { "translation": [0, 5, 0], "rotation": QUARTER_TURN_ABOUT_Y, "children": [1], "extensions": body },
                { "translation": [10, 0, 0], "extensions": khr_collider() },
            ]),
        );
        let moved = "[[import]]\nfile = 'a.gltf'\nposition = [0, 100, 0]";
        for (loaded, y) in [(file.load(), 5.0), (file.load_through(moved), 105.0)] {
            let scene = loaded.unwrap().scene;
            assert!(scene.bodies.is_empty());
            assert_about(ground_distance(&scene, [0.0, y, -10.0], 0.0), -1.0, 1e-4);
            assert_about(ground_distance(&scene, [-12.0, y, 0.0], 1.0), -1.0, 1e-4);
        }
    }
}

#[test]
fn a_door_on_a_joint_does_not_fall_off() {
    let door = khr(json!({ "motion": {}, "collider": { "geometry": { "shape": 0 } } }));
    let nodes = json!([{ "extensions": door }, { "extensions": khr(json!({ "joint": { "connectedNode": 0, "joint": 0 } })) }]);
    let loaded = file(json!([cuboid([2.0; 3])]), nodes).load().unwrap();
    assert!(loaded.scene.bodies.is_empty());
    assert_about(
        ground_distance(&loaded.scene, [0.0, 5.0, 0.0], 0.0),
        4.0,
        1e-4,
    );
    assert_says(&loaded.warnings[0], 1, &["nodes[0]", "joint"]);
}

fn with_gravity(mut extensions: Value, volume: Value) -> Value {
    extensions["OMI_physics_gravity"] = volume;
    extensions
}

#[test]
fn every_form_of_trigger_bounds_a_volume_and_is_not_solid() {
    let point = json!({ "type": "point", "gravity": 10, "stop": true });
    let ball = json!({ "type": "sphere", "radius": 40 });
    let omi_trigger = omi(json!({ "trigger": { "shape": 0 } }));
    let khr_trigger = khr(json!({ "trigger": { "geometry": { "shape": 0 } } }));
    for (parent, child) in [
        (omi_trigger.clone(), json!({})),
        (
            omi(json!({ "trigger": { "nodes": [1] } })),
            omi_trigger.clone(),
        ),
        (omi(json!({ "trigger": {} })), omi_trigger),
        (
            omi(json!({ "type": "trigger" })),
            json!({ "OMI_physics_shape": { "shape": 0 } }),
        ),
        (
            omi(json!({ "type": "trigger" })),
            json!({ "OMI_collider": { "collider": 0 } }),
        ),
        (
            json!({ "OMI_collider": { "type": "sphere", "radius": 40, "isTrigger": true } }),
            json!({}),
        ),
        (khr(json!({ "trigger": { "nodes": [1] } })), khr_trigger),
    ] {
        let nodes = json!([{ "children": [1], "extensions": with_gravity(parent, point.clone()) }, { "extensions": child }]);
        let scene = file(json!([ball]), nodes).load().unwrap().scene;
        let field = scene.field().unwrap();
        assert_near(
            field.gravity([39.0, 0.0, 0.0], 0.0),
            [-10.0, 0.0, 0.0],
            1e-4,
        );
        assert_near(
            field.gravity([41.0, 0.0, 0.0], 0.0),
            [0.0, -9.80665, 0.0],
            1e-4,
        );
        assert!(scene.solids.is_empty());
    }
}

#[test]
fn a_volume_with_no_shape_or_no_points_has_no_effect() {
    for mut volume in [
        json!({ "type": "shaped", "shaped": { "shape": -1 } }),
        json!({ "type": "shaped" }),
        json!({ "type": "line" }),
    ] {
        volume["gravity"] = 10.into();
        volume["stop"] = true.into();
        let extensions = with_gravity(omi(json!({ "trigger": { "shape": 0 } })), volume);
        let field = level_with(cuboid([80.0; 3]), json!({ "extensions": extensions }))
            .field()
            .unwrap();
        assert_near(
            field.gravity([10.0, 0.0, 0.0], 0.0),
            [0.0, -9.80665, 0.0],
            1e-4,
        );
    }
}

#[test]
fn gravity_rides_on_a_kinematic_body_and_is_refused_on_a_dynamic_one() {
    let carried_by = |kind: &str| {
        let volume = json!({ "type": "point", "gravity": 10, "stop": true });
        let motion = omi(json!({ "motion": { "type": kind, "linearVelocity": [100, 0, 0] } }));
        let trigger = with_gravity(omi(json!({ "trigger": { "shape": 0 } })), volume);
        file(
            json!([cuboid([20.0; 3])]),
            json!([{ "children": [1], "extensions": motion }, { "extensions": trigger }]),
        )
        .load()
    };
    let field = carried_by("kinematic").unwrap().scene.field().unwrap();
    assert_near(
        field.gravity([103.0, 4.0, 0.0], 1.0),
        [-6.0, -8.0, 0.0],
        1e-4,
    );
    assert_says(
        &carried_by("dynamic").unwrap_err(),
        1,
        &["nodes[1]", "dynamic body"],
    );
}

#[test]
fn a_broken_shape_is_refused_only_if_it_is_used() {
    for (shape, words) in [
        (json!({ "type": "heightfield" }), "`heightfield`"),
        (
            json!({ "type": "convex", "convex": { "mesh": -1 } }),
            "names no mesh",
        ),
        (json!({ "type": "sphere", "radius": -1 }), "negative"),
    ] {
        let nodes = json!([{ "extensions": omi_collider() }]);
        assert!(
            file(json!([{ "type": "box" }, shape]), nodes.clone())
                .load()
                .is_ok()
        );
        assert_says(
            &file(json!([shape]), nodes).load().unwrap_err(),
            1,
            &[words],
        );
    }
}
