use super::*;

const GO_ON: CommandKind = CommandKind::Choose(Choice::GoOn);

fn zone_of(scenario: &Scenario, id: PlayerId) -> usize {
    let (arena, _) = scenario.game.zone_of(id);
    arena.zone()
}

#[test]
fn the_gate_stays_closed_until_everyone_is_ready() {
    let mut scenario = Scenario::empty(TaskKind::Boss);
    let open = || (ONE, CommandKind::OpenSphere);
    scenario.step([(ONE, CommandKind::Join), (two(), CommandKind::Join), open()]);
    assert_eq!(scenario.status().phase, Phase::Muster);
    scenario.step([(ONE, GO_ON), open()]);
    assert_eq!(scenario.status().phase, Phase::Muster);
    scenario.step([(two(), GO_ON), open()]);
    assert_eq!(scenario.status().phase, Phase::Raid);
}

#[test]
fn a_player_walks_in_and_there_is_no_way_back() {
    let mut scenario = Scenario::opened(TaskKind::Boss, 1);
    scenario.is_calm = true;
    let entry = scenario.layout().entry;
    let inward = entry.closed_pose.rotation * Vec3::Y;
    let distance_outside =
        |scenario: &Scenario| entry.distance_beyond(scenario.character(ONE).position);
    scenario.walk(ONE, inward);
    scenario.wait_until(10.0, |scenario| distance_outside(scenario) < -6.0);
    scenario.command(ONE, CommandKind::Input(Input::default()));
    scenario.wait(3.0);
    scenario.shift(ONE, -inward);
    scenario.wait(4.0);
    assert!(
        (-1.0..0.0).contains(&distance_outside(&scenario)),
        "the player lies against the gate"
    );
    assert_eq!(scenario.player_status(ONE).condition, Condition::Up);
}

#[test]
fn one_who_lingers_or_joins_late_watches_and_one_who_drops_comes_back_as_they_were() {
    let mut scenario = Scenario::opened(TaskKind::Boss, 2);
    scenario.is_calm = true;
    scenario.stand(ONE, scenario.plaza(22.0, 0.0));
    scenario.wait(tuning::ENTRY_TIMEOUT - 1.0);
    assert_eq!(scenario.player_status(two()).condition, Condition::Up);
    scenario.wait(1.1 + tuning::GATE_TIME);
    scenario.command(three(), CommandKind::Join);
    assert_eq!(scenario.player_status(two()).condition, Condition::Late);
    assert_eq!(scenario.player_status(three()).condition, Condition::Late);

    scenario.step([(two(), CommandKind::Leave), (three(), CommandKind::Leave)]);
    scenario.heist().pocket(ONE, 70);
    let position = scenario.character(ONE).position;
    scenario.command(ONE, CommandKind::Leave);
    scenario.wait(5.0);
    scenario.command(ONE, CommandKind::Rejoin);
    assert!(scenario.character(ONE).position.distance(position) < 0.1);
    assert_eq!(scenario.inventory(ONE).pocketed, 70);
    assert_eq!(scenario.status().phase, Phase::Raid);
}

#[test]
fn the_gate_closes_slowly_and_for_good_on_whoever_is_in_it_or_behind_it() {
    let mut scenario = Scenario::calm(TaskKind::Boss, 3);
    let crew = [ONE, two(), three()];
    let exit = scenario.layout().exit;
    scenario.unlock_exit();
    scenario.wait(3.0);
    for id in crew {
        scenario.heist().pocket(id, 100);
    }
    scenario.run_out_the_clock();
    scenario.wait(tuning::EXIT_CLOSING_TIME * 0.5);
    let openness = scenario
        .status()
        .mechanisms
        .exit
        .openness(scenario.game.tick() as f64);
    let gap = exit.gap(openness);
    assert!(
        (6.0..8.0).contains(&gap),
        "half of a 14 m bridge is open: {gap}"
    );
    assert!(
        scenario.status().tasks.is_empty(),
        "no more time can be bought"
    );

    scenario.stand_at_exit(ONE, 4.0);
    scenario.stand_at_exit(two(), 0.0);
    scenario.wait_until(tuning::EXIT_CLOSING_TIME * 0.5 + 0.1, |scenario| {
        scenario.status().phase != Phase::Raid
    });
    let mut deaths = scenario.events.clone();
    deaths.retain(|event| matches!(event, HeistEvent::Died(..)));
    assert_eq!(
        deaths,
        [
            HeistEvent::Died(two(), Death::Crushed),
            HeistEvent::Died(three(), Death::LeftBehind)
        ]
    );
    assert_eq!(
        crew.map(|id| scenario.player_status(id).banked),
        [100, 0, 0]
    );
    assert_eq!(
        crew.map(|id| scenario.player_status(id).lost),
        [0, 100, 100]
    );

    scenario.shift(ONE, exit.closed_pose.rotation * Vec3::Y);
    scenario.wait(4.0);
    assert!(exit.distance_beyond(scenario.character(ONE).position) > 0.0);
}

#[test]
fn a_gate_that_is_still_locked_when_the_clock_runs_out_stays_so() {
    let mut scenario = Scenario::calm(TaskKind::Boss, 1);
    scenario.run_out_the_clock();
    scenario.wait_for_phase(tuning::EXIT_CLOSING_TIME + 1.0, Phase::Over(Outcome::Lost));
    assert!(!scenario.events.contains(&HeistEvent::ExitUnlocked));
    assert_eq!(
        scenario.player_status(ONE).condition,
        Condition::Dead(Death::LeftBehind)
    );
}

/// Returns the second muster. The first player has got out with 100 credits, and the second has died.
fn on_the_second_bridge() -> Scenario {
    let mut scenario = Scenario::calm(TaskKind::Boss, 2);
    scenario.unlock_exit();
    scenario.wait(3.0);
    scenario.heist().pocket(ONE, 100);
    scenario.heist().kill_player(two(), Death::Wounds);
    scenario.stand_at_exit(ONE, -3.0);
    scenario.walk(
        ONE,
        scenario.layout().exit.closed_pose.rotation * Vec3::NEG_Y,
    );
    assert_eq!(scenario.player_status(ONE).banked, 0);
    scenario.wait(1.0);
    assert_eq!(
        scenario.player_status(ONE).banked,
        100,
        "it is banked as the player passes the gate"
    );
    scenario.wait_for_phase(3.0, Phase::Muster);
    scenario
}

#[test]
fn the_crew_crosses_the_bridge_and_goes_on_and_clearing_the_last_sphere_wins() {
    let mut scenario = on_the_second_bridge();
    assert_eq!(scenario.player_status(two()).condition, Condition::Up);
    assert_eq!(zone_of(&scenario, two()), 1);
    let go_on = || [(ONE, GO_ON), (two(), GO_ON), (ONE, CommandKind::OpenSphere)];
    scenario.step(go_on());
    assert_eq!(
        scenario.status().phase,
        Phase::Muster,
        "the first player has not crossed yet"
    );

    scenario.wait_until(20.0, |scenario| zone_of(scenario, ONE) == 1);
    let stop = (ONE, CommandKind::Input(Input::default()));
    scenario.step(go_on().into_iter().chain([stop]));
    assert_eq!(scenario.status().phase, Phase::Raid);
    assert_eq!(scenario.status().depth, 1);
    assert!(
        scenario.heist().threat.level >= tuning::THREAT_PER_DEPTH,
        "depth raises the threat"
    );
    let strongboxes = scenario
        .heist()
        .loot()
        .filter(|loot| loot.kind == LootKind::Strongbox);
    let min_value = strongboxes.map(|loot| loot.value).min().unwrap();
    let expected_min = tuning::STRONGBOX_VALUE.start as f32 * (1.0 + tuning::DEPTH_BONUS);
    assert!(min_value as f32 >= expected_min.floor());

    scenario.unlock_exit();
    scenario.stand_at_exit(ONE, 12.0);
    scenario.stand_at_exit(two(), 12.0);
    scenario.wait_for_phase(1.0, Phase::Over(Outcome::Won));
    scenario.wait(0.5);
    let statuses = [ONE, two()].map(|id| scenario.player_status(id));
    assert_eq!(statuses.map(|status| status.spheres), [2, 1]);
    assert_eq!(statuses.map(|status| status.is_out), [true, true]);
}

#[test]
fn the_run_ends_when_everyone_has_gone_home() {
    let mut scenario = on_the_second_bridge();
    scenario.command(ONE, CommandKind::Choose(Choice::Home));
    assert_eq!(scenario.status().phase, Phase::Muster);
    scenario.command(two(), CommandKind::Choose(Choice::Home));
    assert_eq!(scenario.status().phase, Phase::Over(Outcome::Home));
    assert_eq!(scenario.player_status(ONE).banked, 100);
}
