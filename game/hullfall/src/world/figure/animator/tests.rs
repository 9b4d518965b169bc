use anydown::formats::{self, Syntax};
use anydown::motion::Walker;
use anydown::{Level, Pose};
use bevy_anydown::to_anydown;
use hullfall_sim::tuning;

use super::*;
use crate::world::figure::weapon_in;

/// The height of an ankle over its sole, in metres.
const ANKLE_HEIGHT: f32 = 0.1;

/// A player on a planet that is large enough to be nearly flat, and far from its pole.
struct Stage {
    level: Level,
    character: Character,
    animator: Animator,
    hold: Option<Hold>,
}

impl Stage {
    fn new(height: f32) -> Self {
        let text = "source = [{ name = 'home', shape = { type = 'sphere', radius = 300 } }]";
        let scene = formats::parse(text, Syntax::Toml).unwrap().scene;
        let position = Vec3::new(2.0, -1.0, 2.0) / 3.0 * (300.0 + height);
        Self {
            level: Level::new(scene).unwrap(),
            character: Character::new(position, Vec3::Y),
            animator: Animator::new(Build::Slim, MODEL_HEIGHT),
            hold: None,
        }
    }

    /// Plays for `ticks`, and returns the last pose in the character's frame.
    fn play(&mut self, input: Input, ticks: u32) -> BodyPose {
        let settings = tuning::player();
        let surroundings = self.level.surroundings(0.0, DT);
        let acting = Acting {
            settings: &settings,
            controller: ControllerKind::Walker,
            input,
            posed_move: None,
            ragdoll_weight: 0.0,
            hold: self.hold,
        };
        let tick = |_| {
            Walker::new(settings)
                .unwrap()
                .step(&mut self.character, &input, &surroundings);
            self.animator
                .advance(&self.character, &acting, &surroundings, |_| {})
        };
        (0..ticks).map(tick).last().unwrap()
    }

    fn frame(&self) -> Pose {
        Pose::new(self.character.position, self.character.rotation())
    }
}

#[test]
fn a_planted_foot_stays_where_it_is_whichever_way_the_body_runs() {
    for movement in [[0.0, 1.0], [1.0, 0.0], [0.0, -1.0], [-0.7, 0.7], [0.0, 0.3]] {
        let input = Input::default().moving(movement);
        let mut stage = Stage::new(0.0);
        stage.play(input, 120);
        let mut planted_at: Option<Vec3> = None;
        let mut planted_ticks = 0;
        for _ in 0..120 {
            let ankle = stage.play(input, 1).bone(Bone::LeftFoot).position;
            assert!(ankle.y > ANKLE_HEIGHT - 0.01, "{movement:?}: {ankle}");
            let now = (ankle.y < ANKLE_HEIGHT + 0.002).then(|| stage.frame().to_world(ankle));
            if let (Some(before), Some(now)) = (planted_at, now) {
                let slip = before.distance(now) / DT as f32;
                assert!(
                    slip < 0.1 * stage.character.velocity.length(),
                    "{movement:?}: {slip} m/s"
                );
                planted_ticks += 1;
            }
            planted_at = now;
        }
        assert!(planted_ticks > 6, "{movement:?}: {planted_ticks}");
    }
}

#[test]
fn the_weapon_points_along_the_aim_on_the_run_and_stays_clear_of_the_body() {
    let mut stage = Stage::new(0.0);
    let input = Input::default().moving([1.0, 0.0]);
    stage.play(input, 30);
    for local in [[0.0, 0.0, -1.0], [0.0, 3.0, -1.0], [0.5, -2.0, -1.0]] {
        let direction = stage.character.rotation() * Vec3::from(local).normalize();
        let offset = Pose::IDENTITY;
        stage.hold = Some(Hold { direction, offset });
        let body = stage.play(input, 40);
        let weapon = weapon_in(&body.placed(&stage.frame()));
        assert!(to_anydown(*weapon.forward()).angle_between(direction) < 0.01);
        assert!(weapon_in(&body).translation.x > 0.2);
    }
}

#[test]
fn a_long_fall_is_a_dive_and_the_body_is_upright_again_before_it_lands() {
    let mut stage = Stage::new(120.0);
    let mut least_uprightness = 1.0_f32;
    let mut uprightness = 1.0;
    for tick in 0.. {
        assert!(tick < 1000);
        let body = stage.play(Input::default(), 1);
        if stage.character.stance != Stance::Airborne {
            break;
        }
        uprightness = body.bone(Bone::Pelvis).rotation.mul_vec3(Vec3::Y).y;
        least_uprightness = least_uprightness.min(uprightness);
    }
    assert!(least_uprightness < 0.6 && uprightness > 0.9);
}

#[test]
fn a_ragdoll_that_changes_nothing_leaves_every_bone_where_it_was() {
    let mut stage = Stage::new(0.0);
    let body = stage.play(Input::default().moving([0.0, 1.0]), 77);
    let frame = stage.frame();
    let after = body.through_ragdoll(|posture| posture.placed(&frame));
    for (before, after) in body.placed(&frame).bones.iter().zip(after.bones) {
        assert!(before.position.distance(after.position) < 0.01);
        assert!(before.rotation.angle_between(after.rotation) < 0.05);
    }
}
