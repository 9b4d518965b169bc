//! Rigs that fall as ragdolls. Most of the tests are those of `anydown-rapier`.

#[path = "../../../anydown-rapier/tests/motion/ragdolls/any_skeleton.rs"]
mod any_skeleton;
#[path = "../../../anydown/tests/animation/rigs.rs"]
pub(crate) mod rigs;

use anydown::Pose;
use anydown::actor::Authority;
use anydown::animation::{Figure, Joint, JointOverride, MovementState};
use anydown::{Shape, Solid};
use bevy::mesh::VertexAttributeValues;
use bevy::mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes};
use bevy::prelude::*;
use bevy_anydown::animation::{ActorAnimator, BoundRig, Rig, RigError, RigSystems};
use bevy_anydown::avian::ActorBody;
use bevy_anydown::avian::avian3d::prelude::*;
use bevy_anydown::{Actor, Ground, Snapshot, ToBevy};

use crate::app::TestApp;
use crate::new_app;
use crate::stage::Stage;

/// The pose that replaces the animated one, if there is any.
#[derive(Resource, Default)]
struct Animation(Vec<Pose>);

fn apply_animation(mut rig: Single<&mut BoundRig>, animation: Res<Animation>) {
    if !animation.0.is_empty() {
        rig.pose_mut().copy_from_slice(&animation.0);
    }
}

/// Spawns an entity below `actor` for each joint, and returns their rig.
pub(crate) fn spawn_joints(app: &mut App, actor: Entity, joints: &[Joint]) -> Rig {
    let spawn = |Joint { name, rest, .. }: &Joint| {
        let transform = Pose::new(rest.translation, rest.rotation).to_bevy();
        app.spawn((
            Name::new(name.clone()),
            transform.with_scale(rest.scale.to_bevy()),
        ))
    };
    let entities = Vec::from_iter(joints.iter().map(spawn));
    for (joint, &entity) in joints.iter().zip(&entities) {
        let parent = joint.parent.map_or(actor, |parent| entities[parent]);
        app.world_mut().entity_mut(entity).insert(ChildOf(parent));
    }
    Rig::with_joints(entities)
}

/// Gives the stage's character a skeleton.
fn wear(stage: &mut Stage, joints: &[Joint]) {
    let app = &mut stage.engine.app;
    let rig = spawn_joints(app, stage.engine.actor, joints);
    app.world_mut().entity_mut(stage.engine.actor).insert(rig);
    app.init_resource::<Animation>()
        .add_systems(PostUpdate, apply_animation.in_set(RigSystems::Adjust));
}

/// Sets the animated pose, in the character's frame, at the end of the next tick.
fn animate(stage: &mut Stage, pose: &[Pose]) {
    stage.engine.app.insert_resource(Animation(pose.to_vec()));
}

fn figure(stage: &Stage) -> &Figure {
    stage
        .engine
        .app
        .get::<BoundRig>(stage.engine.actor)
        .figure()
}

/// A person on a floor, in an app of its own.
struct Dummy {
    app: App,
    actor: Entity,
}

impl Dummy {
    fn new(scale: f32, change: impl FnOnce(Rig) -> Rig) -> Self {
        let mut app = new_app();
        app.set_ambient(Vec3::NEG_Y * 10.0);
        app.spawn(Ground(Solid::new(Shape::Plane)));
        let actor = app.spawn((Actor::default(), ActorAnimator::default()));
        let rig = spawn_joints(&mut app, actor, &rigs::person().scaled(scale).joints(1));
        app.world_mut().entity_mut(actor).insert(change(rig));
        app.run_updates(3);
        Self { app, actor }
    }

    fn throw(&mut self) {
        let character = &mut self.app.get_mut::<Actor>(self.actor).character;
        character.velocity = [4.0, 3.0, -2.0].into();
        character.hit(0.0, 2.0);
    }

    /// Returns where the joint with this name is drawn.
    fn drawn(&self, name: &str) -> Vec3 {
        let rig = self.app.get::<BoundRig>(self.actor);
        let joint = rig.figure().ragdoll().skeleton().find(name).unwrap();
        self.app
            .get::<GlobalTransform>(rig.joints()[joint])
            .translation()
    }

    fn count<C: Component>(&mut self) -> usize {
        let world = self.app.world_mut();
        world.query::<&C>().iter(world).count()
    }
}

#[test]
fn a_fitted_model_is_drawn_standing_then_lying_then_standing() {
    let mut dummy = Dummy::new(37.0, Rig::fitted);
    let rest = Vec::from_iter(
        dummy
            .app
            .get::<BoundRig>(dummy.actor)
            .joints()
            .iter()
            .map(|&joint| (joint, *dummy.app.get::<Transform>(joint))),
    );
    assert!((dummy.drawn("HeadTop_End").y - 1.8).abs() < 0.01);
    dummy.throw();
    dummy.app.run_updates(115);
    let state = dummy
        .app
        .get::<ActorAnimator>(dummy.actor)
        .parameters()
        .state;
    assert_eq!(state, MovementState::Ragdoll);
    assert!((0.0..0.5).contains(&dummy.drawn("Head").y));
    let thigh = dummy.drawn("LeftUpLeg").distance(dummy.drawn("LeftLeg"));
    assert!((thigh - 0.42).abs() < 0.01, "{thigh}");

    dummy.app.run_updates(120);
    assert!((dummy.drawn("HeadTop_End").y - 1.8).abs() < 0.01);
    assert_eq!(dummy.count::<ActorBody>(), 1, "only the capsule is left");
    for (joint, transform) in rest {
        assert_eq!(*dummy.app.get::<Transform>(joint), transform);
    }
}

#[test]
fn a_skinned_mesh_is_found_when_it_appears_and_its_vertices_shape_the_ragdoll() {
    let mut app = new_app();
    let actor = app.spawn((Actor::default(), Rig::default().fitted()));
    app.run_updates(2);

    // A ball of radius 50 whose centre is at y = 70, on the second of two joints.
    let mut ball = Mesh::from(Sphere::new(50.0)).translated_by(Vec3::Y * 70.0);
    let count = ball.count_vertices();
    let indices = VertexAttributeValues::Uint16x4(vec![[0, 1, 0, 0]; count]);
    ball.insert_attribute(Mesh::ATTRIBUTE_JOINT_INDEX, indices);
    ball.insert_attribute(
        Mesh::ATTRIBUTE_JOINT_WEIGHT,
        vec![[0.1_f32, 0.9, 0.0, 0.0]; count],
    );
    let root = app.spawn((Transform::default(), ChildOf(actor)));
    let bone = app.spawn((Transform::from_xyz(0.0, 30.0, 0.0), ChildOf(root)));
    let mut meshes = Assets::<Mesh>::default();
    let mut bind_poses = Assets::<SkinnedMeshInverseBindposes>::default();
    let to_bone = Mat4::from_translation(Vec3::NEG_Y * 30.0);
    let skin = SkinnedMesh {
        inverse_bindposes: bind_poses.add(vec![Mat4::IDENTITY, to_bone]),
        joints: vec![root, bone],
    };
    app.spawn((Mesh3d(meshes.add(ball)), skin, ChildOf(actor)));
    app.insert_resource(meshes).insert_resource(bind_poses);
    app.run_updates(1);

    let ragdoll = app.get::<BoundRig>(actor).figure().ragdoll();
    let [part] = ragdoll.parts() else {
        panic!("only one joint has skin");
    };
    let center = part
        .body_pose(&ragdoll.skeleton().rest()[part.bone])
        .position;
    assert!(center.to_bevy().distance(Vec3::Y * 0.9) < 0.02, "{center}");
    assert!((part.capsule().radius - 0.9).abs() < 0.06);
}

#[test]
fn a_foot_is_drawn_on_the_block_that_is_under_it() {
    let mut dummy = Dummy::new(1.0, |rig| rig);
    let block = Solid::new(Shape::cuboid([1.0, 0.2, 1.0])).placed(Pose::at([0.48, 0.1, 0.0]));
    dummy.app.spawn(Ground(block));
    let mut actor = dummy.app.get_mut::<Actor>(dummy.actor);
    actor.character.teleport([0.0, 0.25, 0.0]);
    dummy.app.run_updates(60);
    assert!((dummy.drawn("RightFoot").y - 0.28).abs() < 0.01);
    assert!((dummy.drawn("LeftFoot").y - 0.08).abs() < 0.01);
}

#[test]
fn despawning_the_actor_or_its_model_removes_the_ragdoll() {
    for despawns_actor in [true, false] {
        let mut dummy = Dummy::new(1.0, |rig| rig);
        dummy.throw();
        dummy.app.run_updates(10);
        assert_eq!(dummy.count::<ActorBody>(), 11);
        let model = dummy.app.get::<Children>(dummy.actor)[0];
        let despawned = if despawns_actor { dummy.actor } else { model };
        dummy.app.world_mut().despawn(despawned);
        dummy.app.run_updates(3);
        assert_eq!(dummy.count::<ActorBody>(), usize::from(!despawns_actor));
        assert_eq!(dummy.count::<JointDamping>(), 0);
    }
}

#[test]
fn a_wrong_override_is_reported_until_it_is_fixed() {
    let mut dummy = Dummy::new(1.0, |mut rig| {
        rig.ragdoll.overrides.push(JointOverride::body("Haed"));
        rig
    });
    let error = &dummy.app.get::<RigError>(dummy.actor).0;
    assert_eq!(error.fix(), "did you mean `Head`?");
    dummy
        .app
        .get_mut::<Rig>(dummy.actor)
        .ragdoll
        .overrides
        .clear();
    dummy.app.run_updates(1);
    assert_eq!(
        [dummy.count::<RigError>(), dummy.count::<BoundRig>()],
        [0, 1]
    );
}

#[test]
fn a_shown_ragdoll_stays_with_the_character_that_it_is_given() {
    let mut dummy = Dummy::new(1.0, |rig| rig);
    dummy.throw();
    for tick in 0..90_u8 {
        let mut actor = dummy.app.get_mut::<Actor>(dummy.actor);
        actor.authority = Authority::Shown(None);
        actor.character.position = [f32::from(tick) * 0.05, 2.0, 0.0].into();
        actor.character.velocity = [3.0, 0.0, 0.0].into();
        dummy.app.run_updates(1);
    }
    assert!(dummy.drawn("Hips").distance(Vec3::new(4.45, 2.3, 0.0)) < 0.2);
}

#[test]
fn a_ragdoll_continues_to_the_same_bits_from_a_snapshot_of_any_moment() {
    const TICKS: usize = 170;
    let mut dummy = Dummy::new(1.0, |mut rig| {
        rig.begins_animated = false;
        rig
    });
    let play = |dummy: &mut Dummy, first_tick: usize| {
        Vec::from_iter((first_tick..TICKS).map(|tick| {
            if tick == 5 {
                dummy.throw();
            }
            dummy.app.run_updates(1);
            Snapshot::save(dummy.app.world_mut()).to_bytes()
        }))
    };
    let original = play(&mut dummy, 0);
    for saved_tick in [2, 20, 70, 140] {
        let snapshot = Snapshot::from_bytes(&original[saved_tick]).unwrap();
        snapshot.restore(dummy.app.world_mut()).unwrap();
        let replayed = play(&mut dummy, saved_tick + 1);
        let mut pairs = replayed.iter().zip(&original[saved_tick + 1..]);
        assert_eq!(pairs.position(|(a, b)| a != b), None, "from {saved_tick}");
    }
}
