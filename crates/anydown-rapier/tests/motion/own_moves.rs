//! A game's own moves, for each controller and for ragdolls.

#[path = "../../../anydown/examples/own_moves/moves.rs"]
mod example;

use anydown::glam::Vec3;
use anydown::motion::{Button, MoveSet, Settings, Stance};

use self::example::{Dash, Well};
use crate::moves::cases;
use crate::stage::{EVERY, Stage, flat, idle};
use crate::support::{assert_about, assert_near};

fn give_moves(stage: &mut Stage) {
    let well = Well {
        distance: 500.0,
        strength: 15.0,
    };
    let moves = MoveSet::default().with(Dash { speed: 20.0 }).unwrap();
    stage.engine.physics[stage.engine.actor].moves = moves.with(well).unwrap();
    stage.run(0.5, idle());
}

#[test]
fn every_controller_dashes() {
    for mut stage in cases(EVERY, &flat(), Settings::default(), Vec3::ZERO, Vec3::X) {
        give_moves(&mut stage);
        let dashed = stage.after(0.2, idle().press(Button::Custom1));
        assert_near(dashed.position, [4.0, 0.0, 0.0], 0.02);
        let after = stage.after(0.5, idle());
        assert_eq!(after.stance, Stance::Grounded);
        assert!(after.velocity.length() <= 5.01);
    }
}

#[test]
fn a_gravity_move_pulls_every_controller_and_its_ragdoll() {
    for mut stage in cases(EVERY, &flat(), Settings::default(), Vec3::ZERO, Vec3::X) {
        give_moves(&mut stage);
        let lifted = stage.after(1.0, idle().aiming(Vec3::Y).press(Button::Custom2));
        assert_about(lifted.velocity.y, 15.0, 0.3);
        stage.character.hit(0.0, 5.0);
        let limp = stage.after(1.0, idle());
        assert_eq!(limp.stance, Stance::Ragdoll);
        assert_about(limp.velocity.y, 30.0, 1.5);
    }
}
