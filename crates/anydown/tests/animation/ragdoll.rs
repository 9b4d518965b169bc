//! The automatic choice of a ragdoll's parts.

use anydown::Pose;
use anydown::animation::{
    Figure, Joint, JointLimit, JointOverride, PartRole, Ragdoll, RagdollOptions, Skeleton,
};
use anydown::collision::Capsule;
use anydown::glam::{Quat, Vec3};

use crate::rigs::{Sketch, animal, person, ragdoll, random_tree, rogue};
use crate::support::{assert_about, assert_near};

/// Returns the sorted names of the joints that have bodies.
fn body_names(ragdoll: &Ragdoll) -> String {
    let names = ragdoll.skeleton().names();
    let mut names: Vec<&str> = ragdoll.parts().iter().map(|p| &*names[p.bone]).collect();
    names.sort_unstable();
    names.join(" ")
}

fn part_named(ragdoll: &Ragdoll, name: &str) -> usize {
    let bone = ragdoll.skeleton().find(name).unwrap();
    ragdoll.parts().iter().position(|p| p.bone == bone).unwrap()
}

/// Returns whether the limit of a joint allows this rotation from rest, in degrees.
fn allows(ragdoll: &Ragdoll, name: &str, axis: Vec3, degrees: f32) -> bool {
    let part = &ragdoll.parts()[part_named(ragdoll, name)];
    let joint = part.joint.unwrap();
    let mut pose = ragdoll.skeleton().rest().to_vec();
    let rotation = Quat::from_axis_angle(axis, degrees.to_radians());
    ragdoll.skeleton().rotate(&mut pose, part.bone, rotation);
    let [parent, child] =
        [&ragdoll.parts()[joint.parent], part].map(|part| part.body_pose(&pose[part.bone]));
    joint.swing(&parent, &child) < joint.max_swing.unwrap_or(0.0) + 0.01
        && joint.twist(&parent, &child).abs() < joint.max_twist + 0.01
}

const PERSON_BODIES: &str = "Hips LeftArm LeftForeArm LeftLeg LeftUpLeg Neck RightArm \
                             RightForeArm RightLeg RightUpLeg Spine1";

#[test]
fn a_person_of_any_size_and_axes_gets_eleven_parts_that_bend_as_ours_do() {
    for (seed, scale) in [(0, 1.0), (1, 0.06), (2, 5.5), (3, 1.0)] {
        let ragdoll = ragdoll(&person().scaled(scale).skeleton(seed));
        assert_eq!(body_names(&ragdoll), PERSON_BODIES);
        assert_eq!(part_named(&ragdoll, "Hips"), 0);
        assert_eq!(ragdoll.legs().len(), 2);
        // About X, a positive angle swings a hanging limb forward.
        assert!(allows(&ragdoll, "LeftLeg", Vec3::X, -110.0));
        assert!(!allows(&ragdoll, "LeftLeg", Vec3::X, 20.0));
        assert!(!allows(&ragdoll, "LeftLeg", Vec3::Z, 20.0));
        assert!(allows(&ragdoll, "RightUpLeg", Vec3::X, 65.0));
        assert!(!allows(&ragdoll, "RightUpLeg", Vec3::X, -65.0));
        assert!(allows(&ragdoll, "RightForeArm", Vec3::Y, 110.0));
        assert!(allows(&ragdoll, "LeftForeArm", Vec3::Y, -110.0));
        assert!(!allows(&ragdoll, "LeftForeArm", Vec3::Y, 20.0));
        assert!(allows(&ragdoll, "RightArm", Vec3::Z, -85.0));
        assert!(!allows(&ragdoll, "Neck", Vec3::Y, 120.0));
    }
}

#[test]
fn a_person_with_no_names_gets_the_same_parts() {
    let mut joints = person().joints(5);
    let names: Vec<String> = (joints.iter_mut())
        .map(|joint| std::mem::take(&mut joint.name))
        .collect();
    let ragdoll = ragdoll(&Skeleton::new(&joints).unwrap());
    let mut found: Vec<&str> = ragdoll.parts().iter().map(|p| &*names[p.bone]).collect();
    found.sort_unstable();
    assert_eq!(found.join(" "), PERSON_BODIES);
}

#[test]
fn an_animal_gets_four_legs_whose_knees_bend_as_they_are_bent() {
    let ragdoll = ragdoll(&animal().skeleton(0));
    assert_eq!(ragdoll.legs().len(), 4);
    assert!(allows(&ragdoll, "Lefta_knee", Vec3::X, -60.0));
    assert!(!allows(&ragdoll, "Lefta_knee", Vec3::X, 60.0));
    assert!(allows(&ragdoll, "Leftc_knee", Vec3::X, 60.0));
    let role = |name| ragdoll.parts()[part_named(&ragdoll, name)].role;
    assert_eq!(
        ["b", "d", "t1"].map(role),
        [PartRole::Spine, PartRole::Head, PartRole::Tail]
    );
}

#[test]
fn any_tree_gets_a_whole_ragdoll_within_the_budget() {
    for seed in 0..300 {
        let mut options = RagdollOptions::default();
        options.max_parts = 1 + seed as usize % 24;
        let ragdoll = Ragdoll::new(&random_tree(seed).skeleton(seed), &options).unwrap();
        let parts = ragdoll.parts();
        assert!(parts.len() <= options.max_parts, "seed {seed}");
        assert_about(parts.iter().map(|p| p.mass_fraction).sum(), 1.0, 1e-4);
        let rest = ragdoll.skeleton().rest();
        for (index, part) in parts.iter().enumerate().skip(1) {
            let joint = part.joint.unwrap();
            assert!(joint.parent < index && part.capsule().radius > 0.0);
            let parent = &parts[joint.parent];
            let socket = parent.body_pose(&rest[parent.bone]);
            let socket = socket.to_world(joint.parent_frame.position);
            assert_near(socket, rest[part.bone].position, 1e-4);
        }
    }
}

#[test]
fn capsules_fit_the_skin_and_a_joint_with_none_gets_no_body() {
    // A post of radius 0.1 from 0.2 to 1, a ball of radius 0.4 on it, and a long bare aerial.
    let around = |index: u16| Quat::from_rotation_y(f32::from(index) * 2.4) * Vec3::X;
    let post = (0..400).map(|i| around(i) * 0.1 + Vec3::Y * f32::from(i) * 0.002);
    let ball = (0..400).map(|index| {
        let y = f32::from(index) / 200.0 - 1.0;
        (around(index) * (1.0 - y * y).sqrt() + Vec3::Y * (y + 1.0)) * 0.4
    });
    let joints = [
        Joint::new("post", None, Pose::at([0.0, 0.2, 0.0])).skin(post),
        Joint::new("ball", Some(0), Pose::at([0.0, 0.8, 0.0])).skin(ball),
        Joint::new("bare", Some(0), Pose::at([0.5, 0.0, 0.0])),
        Joint::new("barer", Some(2), Pose::at([1.0, 0.0, 0.0])),
    ];
    let ragdoll = ragdoll(&Skeleton::new(&joints).unwrap());
    assert_eq!(body_names(&ragdoll), "ball post");
    for (part, radius, center) in [(0, 0.1, 0.6), (1, 0.4, 1.4)] {
        let part = &ragdoll.parts()[part];
        assert_about(part.capsule().radius, radius, radius * 0.06);
        let body = part.body_pose(&ragdoll.skeleton().rest()[part.bone]);
        assert_near(body.position, Vec3::Y * center, 0.02);
    }
}

#[test]
fn overrides_replace_each_choice_and_a_wrong_one_is_named() {
    let skeleton = person().skeleton(0);
    let hand = Capsule {
        a: Vec3::new(0.75, 1.44, 0.0),
        b: Vec3::new(0.85, 1.44, 0.0),
        radius: 0.04,
    };
    let wrist = JointLimit::Hinge {
        axis: Vec3::Z,
        min: -10.0,
        max: 50.0,
    };
    let hand = JointOverride::body("RightHand").capsule(hand).limit(wrist);
    let options = RagdollOptions::default()
        .with(hand.mass_fraction(0.02))
        .with(JointOverride::no_body("LeftLeg"));
    let ragdoll = Ragdoll::new(&skeleton, &options).unwrap();
    assert!(!body_names(&ragdoll).contains("LeftLeg"));
    let part = &ragdoll.parts()[part_named(&ragdoll, "RightHand")];
    assert_eq!([part.mass_fraction, part.capsule().radius], [0.02, 0.04]);
    let allowed = [-15.0, -5.0, 45.0, 55.0].map(|a| allows(&ragdoll, "RightHand", Vec3::Z, a));
    assert_eq!(allowed, [false, true, true, false]);

    for (entry, message) in [
        (
            JointOverride::body("RigthHand"),
            "did you mean `RightHand`?",
        ),
        (
            JointOverride::body("Neck").mass_fraction(f32::NAN),
            "overrides[0].mass_fraction",
        ),
        (
            JointOverride::body("Neck").mass_fraction(1.0),
            "add up to 1",
        ),
    ] {
        let error = Ragdoll::new(&skeleton, &RagdollOptions::default().with(entry)).unwrap_err();
        assert!(error.to_string().contains(message), "{error}");
    }
    let mut point = Sketch::default();
    point.chain(None, &[("a", [0.0; 3]), ("b", [0.0; 3])]);
    let error = Ragdoll::new(&point.skeleton(0), &RagdollOptions::default()).unwrap_err();
    assert!(error.cause().contains("no size"));
}

#[test]
fn a_saved_figure_is_restored_and_a_damaged_one_is_refused() {
    let figure = Figure::new(ragdoll(&person().skeleton(0)));
    let bytes = postcard::to_allocvec(&figure).unwrap();
    assert_eq!(postcard::from_bytes::<Figure>(&bytes).unwrap(), figure);
    for path in [
        "/ragdoll/owners/3",
        "/ragdoll/links/3",
        "/ragdoll/parts/2/bone",
    ] {
        let mut saved = serde_json::to_value(&figure).unwrap();
        *saved.pointer_mut(path).unwrap() = 999.into();
        assert!(serde_json::from_value::<Figure>(saved).is_err(), "{path}");
    }
}

#[test]
#[ignore = "needs ANYDOWN_TEST_DATA"]
fn the_rogue_gets_no_body_for_its_controls_hands_or_weapons() {
    let ragdoll = ragdoll(&Skeleton::new(&rogue()).unwrap());
    assert_eq!(
        body_names(&ragdoll),
        "chest head hips lowerarm.l lowerarm.r lowerleg.l lowerleg.r spine upperarm.l upperarm.r \
         upperleg.l upperleg.r"
    );
    assert_eq!(ragdoll.legs().len(), 2);
}
