use std::collections::BTreeSet;

use anydown::collision::{Collision, Ray};
use anydown::motion::Power;

use super::*;

const FINALES: [Job; 3] = [Job::SpinUp, Job::Boss, Job::Core];

#[test]
fn the_key_is_put_together_differently_from_run_to_run() {
    let keys = BTreeSet::from_iter((0..30).map(|seed| {
        let contract = contract(seed);
        let (layout, _) =
            Layout::new(chain(&contract).unwrap().sphere(0).unwrap(), &contract, 0).unwrap();
        assert!(
            layout.key.len() >= 3 && layout.key[1].len() >= 2,
            "seed {seed} has two locks and a heart"
        );
        Vec::from_iter(layout.key.iter().map(|stage| stage[0].job))
    }));
    assert!(keys.len() >= 9, "of twelve: {keys:?}");
}

/// Falls at `point` from all round, steering at it with every button down.
fn dive_at(stage: &mut Stage, point: Vec3) {
    let ways = Way::all()
        .map(Way::vector)
        .chain([Vec3::ONE, Vec3::new(-1.0, 1.0, -1.0)]);
    for way in ways
        .map(|way| (stage.layout().chamber.pose.rotation * way).normalize())
        .collect::<Vec<_>>()
    {
        let start = point + way * 45.0;
        if start.length() > 185.0 || stage.game.level().world.way_out(start, 0.0).is_some() {
            continue;
        }
        stage.stand(ONE, (start, way));
        for tick in 0..ticks(7.0) {
            let aim = (point - eyes(&stage.character(ONE))).normalize_or(way);
            let input = Input::default()
                .aiming(aim)
                .heading(aim)
                .moving([0.0, 1.0])
                .press(Button::Directional);
            let acts = Acts {
                aim: Some(aim),
                fires: true,
                uses: true,
                began_using: true,
                strikes: tick % 60 == 0,
                ..Acts::default()
            };
            stage.tick([(ONE, Order::Play(input)), (ONE, Order::Act(acts))]);
            stage.heist().contract.purpose = Purpose::Drill(0);
        }
    }
    stage.tick([(ONE, Order::Play(Input::default()))]);
}

#[test]
fn a_bot_that_falls_straight_at_the_heart_or_the_exit_cannot_skip_the_key() {
    for finale in FINALES {
        let mut stage = Stage::calm(finale, 1);
        let (layout, (heart, up)) = (
            stage.layout(),
            stage.layout().key.last().unwrap()[0].site.unwrap(),
        );
        dive_at(&mut stage, heart + up);
        assert_eq!(stage.board().stage.0, 0, "{finale:?}");
        assert!(
            stage
                .heist()
                .foes
                .iter()
                .flatten()
                .all(|foe| foe.job != Some(Job::Boss) || foe.sighting().health == 1.0)
        );

        let exit = layout.gates[1].shut;
        let mut diver = Character::leaning(exit.to_world(Vec3::Y * 40.0), exit.rotation * Vec3::Y);
        diver.velocity = exit.rotation * Vec3::NEG_Y * 60.0;
        stage.put(ONE, diver);
        stage.shift(ONE, diver.velocity);
        stage.wait(3.0);
        assert!((-2.0..0.0).contains(&layout.gates[1].beyond(stage.character(ONE).position)));
    }
}

#[test]
fn nor_can_it_skip_the_heart_once_the_locks_are_off() {
    for (finale, job) in FINALES
        .into_iter()
        .zip([Job::PowerSource, Job::Boss, Job::Core])
    {
        let mut stage = Stage::calm(finale, 1);
        stage.skip_to(Some(job));
        let (heart, up) = stage.board().tasks[0].site.unwrap();
        dive_at(&mut stage, heart + up);
        assert!(!stage.board().is_unlocked(), "{finale:?}");
    }
}

#[test]
fn the_towers_heart_and_the_gyre_refuse_powers() {
    for finale in [Job::SpinUp, Job::Core] {
        let mut stage = Stage::calm(finale, 1);
        let heart = stage.layout().key.last().unwrap()[0].site.unwrap();
        stage.stand(ONE, heart);
        stage.shift(ONE, heart.1);
        stage.wait(1.0);
        assert_eq!(stage.character(ONE).powers.active(), None);
        assert!(stage.character(ONE).position.distance(heart.0) < 0.2);
    }
}

#[test]
fn a_breaker_is_thrown_from_its_own_wall_and_not_in_passing() {
    let mut stage = Stage::calm(Job::Boss, 1);
    let (point, out) = *stage.layout().key[1]
        .iter()
        .flat_map(|task| &task.site)
        .find(|(_, out)| out.dot(stage.hall(0.0, 0.0, 0.0).1).abs() < 0.1)
        .unwrap();
    stage.heist().board.tasks = vec![
        Task::new(Job::Breaker, Some((point, out))),
        Task::new(Job::Cull, None),
    ];
    stage.stand(ONE, (point + out * 0.5, out));
    stage.hold_use(ONE, 0.4);
    assert_eq!(stage.pack(ONE).progress, 0.0, "they are falling past it");
    stage.stand(ONE, (point + out * 0.1, out));
    stage.shift(ONE, -out);
    stage.hold_use(ONE, 2.4);
    assert_eq!(stage.jobs(), [Job::Cull]);
}

#[test]
fn the_power_source_spins_up_only_while_someone_stays_with_it() {
    let mut stage = Stage::calm(Job::SpinUp, 1);
    stage.skip_to(Some(Job::PowerSource));
    let heart = stage.board().tasks[0].site.unwrap();
    stage.stand(ONE, heart);
    stage.hold_use(ONE, 4.2);
    stage.wait(10.0);
    stage.stand(ONE, stage.plaza(22.0, 0.0));
    stage.wait(40.0);
    assert_eq!(
        (stage.jobs(), stage.board().tasks[0].done),
        (vec![Job::SpinUp], 10)
    );
    stage.stand(ONE, heart);
    let rest = stage.wait_until(30.0, |stage| stage.board().is_unlocked());
    assert!((rest - f32::from(tuning::SPIN_UP - 10)).abs() < 1.1);
}

#[test]
fn the_core_falls_through_switching_fields_to_its_socket_and_the_player_falls_with_it() {
    let mut stage = Stage::calm(Job::Core, 1);
    let (layout, level) = (stage.layout(), stage.game.level().clone());
    let (puzzle, chamber) = (layout.puzzle.as_ref().unwrap(), layout.chamber);
    stage.skip_to(Some(Job::Core));
    let ways = puzzle.solve(puzzle.cradle).unwrap();
    assert!(ways.len() >= 4);
    for way in ways {
        assert!(!stage.board().is_unlocked());
        // Away from the doors and the hatches.
        stage.stand(ONE, stage.hall(5.4, 0.0, 5.4));
        stage.wait_until(6.0, |stage| stage.pack(ONE).prompt == Some(Use::Switch));
        let (down, from) = (
            chamber.pose.rotation * way.vector(),
            stage.board().core.unwrap().to.center(&chamber),
        );
        stage.act(
            ONE,
            Acts {
                aim: Some(down),
                began_using: true,
                ..Acts::default()
            },
            0.0,
        );
        stage.wait(0.5);
        assert!(
            stage
                .character(ONE)
                .gravity
                .distance(down * tuning::CHAMBER_PULL)
                < 0.01
        );
        stage.wait(2.0);
        // The real solids agree on where it stops.
        let room = level
            .world
            .cast(&Ray::new(from, down, 20.0).radius(1.7), 0.0)
            .unwrap()
            .distance;
        let end = stage
            .board()
            .core
            .unwrap()
            .position(&chamber, stage.game.tick() as f64);
        assert!(
            end.distance(from + down * room) < 0.3 || stage.board().is_unlocked(),
            "{room} {}",
            end.distance(from)
        );
    }
    assert!(stage.board().is_unlocked());
}

#[test]
fn no_puzzle_has_a_trap_and_mashing_at_random_seldom_solves_one_quickly() {
    let mut solved = 0;
    for seed in 0..100 {
        let (mut dice, mut lucky) = (dice::new(seed, 0, 0), false);
        let puzzle = Puzzle::new(&mut dice);
        let mut cell = puzzle.cradle;
        for switch in 0..40 {
            cell = puzzle.slide(cell, dice::pick(&mut dice, Way::all()).unwrap());
            assert_eq!(
                puzzle
                    .solve(cell)
                    .unwrap()
                    .iter()
                    .fold(cell, |cell, &way| puzzle.slide(cell, way)),
                puzzle.socket
            );
            lucky |= cell == puzzle.socket && switch < 8;
        }
        solved += u32::from(lucky);
    }
    assert!(solved < 20, "{solved}");
}

fn before_the_boss() -> (Stage, u16) {
    let mut stage = Stage::calm(Job::Boss, 1);
    stage.skip_to(Some(Job::Boss));
    stage.heist().contract.purpose = Purpose::Drill(0);
    let slot = stage.board().tasks[0].foe.unwrap();
    (stage, slot)
}

#[test]
fn the_boss_is_hurt_only_from_within_its_hall() {
    let (mut stage, slot) = before_the_boss();
    let (chest, door) = (stage.foe(slot).middle(), stage.hall(0.0, 0.0, 25.0));
    stage.stand(ONE, door);
    stage.heist().wound(
        slot,
        ONE,
        super::super::combat::Impact {
            damage: 50.0,
            way: door.1,
        },
    );
    assert_eq!(stage.foe(slot).sighting().health, 1.0);
    stage.stand(ONE, stage.hall(0.0, 0.0, 12.0));
    stage.fire_at(ONE, chest, 0.3);
    assert!(stage.foe(slot).sighting().health < 1.0);
}

#[test]
fn each_phase_of_the_boss_adds_an_attack_that_uses_gravity_and_each_is_announced() {
    let (mut stage, slot) = before_the_boss();
    let (floor, full, mut tells) = (
        -stage.hall(0.0, 0.0, 0.0).1,
        stage.foe(slot).health,
        Vec::new(),
    );
    let (mut heaved, mut drawn, mut slammed) = (false, false, false);
    for (phase, health) in (0..).zip([1.0, 0.5, 0.2]) {
        stage.foe(slot).health = full * health;
        for tick in 0..ticks(50.0) {
            if tick % ticks(5.0) == 0 {
                stage.stand(
                    ONE,
                    stage.hall(if tick % ticks(10.0) == 0 { -18.0 } else { 18.0 }, 0.0, 1.0),
                );
                stage.shift(ONE, floor);
            }
            stage.tick([]);
            let (boss, player) = (stage.foe(slot).sighting(), stage.character(ONE));
            tells.extend(boss.tell.filter(|tell| !tells.contains(tell)));
            let is_taken = player.powers.active() != Some(Power::Directional)
                && (player.gravity.length() - 15.0).abs() < 0.01;
            match stage.board().fixtures.pull_at(stage.game.tick() - 2) {
                Pull::Heave(_) => {
                    heaved |= is_taken
                        && tells.contains(&Tell::Heave)
                        && player.gravity.normalize().dot(floor) < 0.01
                }
                Pull::Well(point) => {
                    drawn |= is_taken
                        && tells.contains(&Tell::Well)
                        && player.gravity.angle_between(point - player.position) < 0.1
                }
                _ => {}
            }
            slammed |= boss.is_shifted
                && tells.contains(&Tell::Slam)
                && boss
                    .velocity
                    .dot((player.position - boss.position).normalize())
                    > 15.0;
            assert!(stage.layout().chamber.contains(boss.middle()));
        }
        assert_eq!(
            (stage.board().boss_phase, tells.len()),
            (phase, usize::from(phase) + 2),
            "{tells:?}"
        );
    }
    assert!(heaved && drawn && slammed, "{heaved} {drawn} {slammed}");
}
