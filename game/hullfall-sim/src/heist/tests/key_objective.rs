use std::collections::BTreeSet;

use anydown::collision::{Collision, Ray};
use anydown::motion::Power;

use super::*;

#[test]
fn the_key_is_put_together_differently_from_run_to_run() {
    let mut distinct_keys = BTreeSet::new();
    for seed in 0..30 {
        let config = small_config(seed);
        let sphere = config.chain().unwrap().sphere(0).unwrap();
        let (layout, _) = Layout::new(sphere, &config, 0).unwrap();
        let stages = layout.key_stages;
        assert!(
            stages.len() >= 3 && stages[1].len() >= 2,
            "seed {seed} has two locks and a finale"
        );
        distinct_keys.insert(Vec::from_iter(stages.iter().map(|stage| stage[0].kind)));
    }
    assert!(distinct_keys.len() >= 9, "of twelve: {distinct_keys:?}");
}

/// Falls at `point` from each side in turn, steering at it with every button down.
fn dive_at(scenario: &mut Scenario, point: Vec3) {
    let diagonals = [Vec3::ONE, Vec3::new(-1.0, 1.0, -1.0)];
    for local_side in AxisDirection::all()
        .map(AxisDirection::vector)
        .chain(diagonals)
    {
        let side = (scenario.layout().chamber.pose.rotation * local_side).normalize();
        let start = point + side * 45.0;
        if start.length() > 185.0
            || scenario
                .game
                .level()
                .world
                .depenetration(start, 0.0)
                .is_some()
        {
            continue;
        }
        scenario.stand(ONE, Site::new(start, side));
        for tick in 0..ticks(7.0) {
            let aim = (point - eye_position(&scenario.character(ONE))).normalize_or(side);
            let input = Input::default()
                .aiming(aim)
                .heading(aim)
                .moving([0.0, 1.0])
                .press(Button::Directional);
            let heist_input = HeistInput {
                aim: Some(aim),
                fire_held: true,
                use_held: true,
                use_pressed: true,
                melee_pressed: tick % ticks(1.0) == 0,
                ..HeistInput::default()
            };
            scenario.step([
                (ONE, CommandKind::Input(input)),
                (ONE, CommandKind::HeistInput(heist_input)),
            ]);
            scenario.make_invincible();
        }
    }
    scenario.command(ONE, CommandKind::Input(Input::default()));
}

#[test]
fn a_bot_that_falls_straight_at_the_finale_or_the_exit_cannot_skip_the_key() {
    for finale in FINALES {
        let mut scenario = Scenario::calm(finale, 1);
        let layout = scenario.layout();
        dive_at(&mut scenario, final_task(&layout).site.unwrap().above(1.0));
        assert_eq!(scenario.status().stages_done, 0, "{finale:?}");
        for enemy in scenario.heist().enemies.iter() {
            if enemy.marked_for == Some(TaskKind::Boss) {
                assert_eq!(enemy.view().health, 1.0);
            }
        }

        let exit = layout.exit.closed_pose;
        let mut diver = Character::leaning(exit.to_world(Vec3::Y * 40.0), exit.rotation * Vec3::Y);
        diver.velocity = exit.rotation * Vec3::NEG_Y * 60.0;
        scenario.command(ONE, set_character(diver));
        scenario.shift(ONE, diver.velocity);
        scenario.wait(3.0);
        assert!(
            (-2.0..0.0).contains(
                &layout
                    .exit
                    .distance_beyond(scenario.character(ONE).position)
            )
        );
    }
}

#[test]
fn a_bot_that_falls_straight_at_the_finale_cannot_skip_it_once_the_locks_are_off() {
    let first_tasks = [TaskKind::PowerSource, TaskKind::Boss, TaskKind::Core];
    for (finale, first_task) in FINALES.into_iter().zip(first_tasks) {
        let mut scenario = Scenario::calm(finale, 1);
        scenario.skip_to(first_task);
        let site = scenario.status().tasks[0].site.unwrap();
        dive_at(&mut scenario, site.above(1.0));
        assert!(!scenario.status().is_unlocked(), "{finale:?}");
    }
}

#[test]
fn the_chambers_of_the_tower_and_the_gyre_refuse_powers() {
    for finale in [TaskKind::SpinUp, TaskKind::Core] {
        let mut scenario = Scenario::calm(finale, 1);
        let site = final_task(&scenario.layout()).site.unwrap();
        scenario.stand(ONE, site);
        scenario.shift(ONE, site.up);
        scenario.wait(1.0);
        assert_eq!(scenario.character(ONE).powers.active(), None);
        assert!(scenario.character(ONE).position.distance(site.position) < 0.2);
    }
}

#[test]
fn a_breaker_is_thrown_from_its_own_wall_and_not_in_passing() {
    let mut scenario = Scenario::calm(TaskKind::Boss, 1);
    let hall_up = scenario.hall(0.0, 0.0, 0.0).up;
    let wall = scenario.layout().key_stages[1]
        .iter()
        .filter_map(|task| task.site)
        .find(|site| site.up.dot(hall_up).abs() < 0.1)
        .unwrap();
    scenario.heist().status.tasks = vec![
        Task::new(TaskKind::Breaker, Some(wall)),
        Task::new(TaskKind::Cull, None),
    ];
    scenario.stand(ONE, Site::new(wall.above(0.5), wall.up));
    scenario.hold_use(ONE, 0.4);
    assert_eq!(
        scenario.inventory(ONE).use_progress,
        0.0,
        "the player is falling past it"
    );

    scenario.stand(ONE, Site::new(wall.above(0.1), wall.up));
    scenario.shift(ONE, -wall.up);
    scenario.hold_use(ONE, 2.4);
    assert_eq!(scenario.task_kinds(), [TaskKind::Cull]);
}

#[test]
fn the_power_source_spins_up_only_while_someone_stays_with_it() {
    let mut scenario = Scenario::calm(TaskKind::SpinUp, 1);
    scenario.skip_to(TaskKind::PowerSource);
    let power_source = scenario.status().tasks[0].site.unwrap();
    scenario.stand(ONE, power_source);
    scenario.hold_use(ONE, 4.2);
    scenario.wait(10.0);
    scenario.stand(ONE, scenario.plaza(22.0, 0.0));
    scenario.wait(40.0);
    assert_eq!(scenario.task_kinds(), [TaskKind::SpinUp]);
    assert_eq!(scenario.status().tasks[0].progress, 10);

    scenario.stand(ONE, power_source);
    let remaining = scenario.wait_until(30.0, |scenario| scenario.status().is_unlocked());
    assert!((remaining - f32::from(tuning::SPIN_UP_TIME - 10)).abs() < 1.1);
}

#[test]
fn the_core_falls_through_switching_fields_to_its_socket_and_the_player_falls_with_it() {
    let mut scenario = Scenario::calm(TaskKind::Core, 1);
    let level = scenario.game.level().clone();
    let layout = scenario.layout();
    let chamber = layout.chamber;
    let puzzle = layout.puzzle.as_ref().unwrap();
    scenario.skip_to(TaskKind::Core);
    let moves = puzzle.solve(puzzle.cradle).unwrap();
    assert!(moves.len() >= 4);
    for direction in moves {
        assert!(!scenario.status().is_unlocked());
        // This corner is away from the doors and the hatches.
        scenario.stand(ONE, scenario.hall(5.4, 0.0, 5.4));
        scenario.wait_until(6.0, |scenario| {
            scenario.inventory(ONE).prompt == Some(Interaction::Switch)
        });
        let down = chamber.pose.rotation * direction.vector();
        let start = scenario.status().core.unwrap().to.center(&chamber);
        scenario.press_use(ONE, Some(down));
        scenario.wait(0.5);
        assert!(
            scenario
                .character(ONE)
                .gravity
                .distance(down * tuning::PUZZLE_GRAVITY)
                < 0.01
        );
        scenario.wait(2.0);

        // The level's solids agree on where the core stops.
        let sweep = Ray::new(start, down, 20.0).radius(1.7);
        let room = level.world.cast(&sweep, 0.0).unwrap().distance;
        let core = scenario.status().core.unwrap();
        let end = core.position(&chamber, scenario.game.tick() as f64);
        assert!(
            end.distance(start + down * room) < 0.3 || scenario.status().is_unlocked(),
            "{room} {}",
            end.distance(start)
        );
    }
    assert!(scenario.status().is_unlocked());
}

#[test]
fn no_puzzle_has_a_dead_end_and_random_moves_seldom_solve_one_quickly() {
    let mut quick_solves = 0;
    for seed in 0..100 {
        let mut rng = random::seeded(seed, 0, Stream::Layout);
        let puzzle = Puzzle::generate(&mut rng);
        let mut cell = puzzle.cradle;
        let mut was_solved_quickly = false;
        for move_index in 0..40 {
            cell = puzzle.slide(
                cell,
                random::choose(&mut rng, AxisDirection::all()).unwrap(),
            );
            let solution = puzzle.solve(cell).unwrap().into_iter();
            let end = solution.fold(cell, |cell, direction| puzzle.slide(cell, direction));
            assert_eq!(end, puzzle.socket);
            was_solved_quickly |= cell == puzzle.socket && move_index < 8;
        }
        quick_solves += u32::from(was_solved_quickly);
    }
    assert!(quick_solves < 20, "{quick_solves}");
}

/// Returns a heist whose boss has just lost its shield, and the boss's slot.
fn boss_fight() -> (Scenario, u16) {
    let mut scenario = Scenario::calm(TaskKind::Boss, 1);
    scenario.skip_to(TaskKind::Boss);
    scenario.make_invincible();
    let slot = scenario.status().tasks[0].enemy_slot.unwrap();
    (scenario, slot)
}

#[test]
fn the_boss_is_hurt_only_from_within_its_hall() {
    let (mut scenario, slot) = boss_fight();
    let chest = scenario.enemy(slot).center();
    scenario.stand(ONE, scenario.hall(0.0, 0.0, 25.0));
    scenario.heist().damage_enemy(slot, ONE, impact(50.0));
    assert_eq!(scenario.enemy(slot).view().health, 1.0);
    scenario.stand(ONE, scenario.hall(0.0, 0.0, 12.0));
    scenario.fire_at(ONE, chest, 0.3);
    assert!(scenario.enemy(slot).view().health < 1.0);
}

#[test]
fn each_phase_of_the_boss_adds_an_attack_that_uses_gravity_and_each_is_telegraphed() {
    let (mut scenario, slot) = boss_fight();
    let down = -scenario.hall(0.0, 0.0, 0.0).up;
    let max_health = scenario.enemy(slot).health;
    let mut telegraphs = Vec::new();
    let mut was_heaved = false;
    let mut was_pulled = false;
    let mut was_slammed = false;
    for (phase, health_fraction) in (0..).zip([1.0, 0.5, 0.2]) {
        scenario.enemy(slot).health = max_health * health_fraction;
        for tick in 0..ticks(50.0) {
            if tick % ticks(5.0) == 0 {
                let x = if tick % ticks(10.0) == 0 { -18.0 } else { 18.0 };
                scenario.stand(ONE, scenario.hall(x, 0.0, 1.0));
                scenario.shift(ONE, down);
            }
            scenario.step([]);
            let boss = scenario.enemy(slot).view();
            let player = scenario.character(ONE);
            if let Some(telegraph) = boss.telegraph
                && !telegraphs.contains(&telegraph)
            {
                telegraphs.push(telegraph);
            }
            let is_in_boss_gravity = player.powers.active() != Some(Power::Directional)
                && (player.gravity.length() - 15.0).abs() < 0.01;
            match scenario
                .status()
                .mechanisms
                .gravity_at(scenario.game.tick() - 2)
            {
                ChamberGravity::Heave(_) => {
                    was_heaved |= is_in_boss_gravity
                        && telegraphs.contains(&Telegraph::Heave)
                        && player.gravity.normalize().dot(down) < 0.01;
                }
                ChamberGravity::Well(well) => {
                    was_pulled |= is_in_boss_gravity
                        && telegraphs.contains(&Telegraph::Well)
                        && player.gravity.angle_between(well - player.position) < 0.1;
                }
                _ => {}
            }
            let closing_speed = boss
                .velocity
                .dot((player.position - boss.position).normalize());
            was_slammed |=
                boss.is_shifted && telegraphs.contains(&Telegraph::Slam) && closing_speed > 15.0;
            assert!(scenario.layout().chamber.contains(boss.center()));
        }
        assert_eq!(scenario.status().boss_phase, phase);
        assert_eq!(telegraphs.len(), usize::from(phase) + 2, "{telegraphs:?}");
    }
    assert!(was_heaved);
    assert!(was_pulled);
    assert!(was_slammed);
}
