use super::*;

/// Returns the first piece of loot that `is_wanted`, with its index.
fn find_loot(scenario: &mut Scenario, is_wanted: impl Fn(&Loot) -> bool) -> (usize, Loot) {
    let mut pieces = scenario.heist().loot().enumerate();
    pieces.find(|(_, loot)| is_wanted(loot)).unwrap()
}

#[test]
fn salvage_is_picked_up_in_passing_and_is_quiet() {
    let mut scenario = Scenario::calm(TaskKind::Boss, 1);
    let (index, salvage) = find_loot(&mut scenario, |loot| loot.kind == LootKind::Salvage);
    scenario.stand(ONE, salvage.site());
    assert_eq!(scenario.inventory(ONE).pocketed, salvage.value);
    assert_eq!(scenario.heist().loot[index].loot.state, LootState::Gone);
    assert!(scenario.status().alarms.is_empty());
}

#[test]
fn a_strongbox_raises_an_alarm_that_spreads_until_it_is_silenced_at_its_source() {
    let mut scenario = Scenario::calm(TaskKind::Boss, 1);
    let (_, strongbox) = find_loot(&mut scenario, |loot| {
        loot.kind == LootKind::Strongbox && loot.value < tuning::RELIC_VALUE.start
    });
    scenario.stand(ONE, strongbox.site());
    // The drones are toward the middle of the sphere, and too far off to see or hear anything else.
    let inward = -strongbox.position.normalize();
    let [near, far] = [160.0, 230.0].map(|distance| {
        scenario.spawn(
            EnemyKind::Drone,
            Site::new(strongbox.position + inward * distance, inward),
        )
    });
    scenario.hold_use(ONE, tuning::STRONGBOX_OPEN_TIME + 0.2);
    assert_eq!(scenario.inventory(ONE).pocketed, strongbox.value);
    assert_eq!(scenario.status().alarms.len(), 1);
    scenario.hold_use(ONE, 8.0);
    assert_eq!(
        scenario.status().alarms.len(),
        1,
        "it cannot be silenced yet"
    );

    let waited = scenario.wait_until(10.0, |scenario| scenario.enemy(near).is_alerted());
    let alerted_after = tuning::STRONGBOX_OPEN_TIME + 8.2 + waited;
    assert!(
        (alerted_after - 160.0 / tuning::ALARM_SPEED).abs() < 0.3,
        "{alerted_after}"
    );

    scenario.stand(ONE, scenario.plaza(22.0, 0.0));
    scenario.hold_use(ONE, tuning::SILENCE_TIME + 0.2);
    assert_eq!(
        scenario.status().alarms.len(),
        1,
        "it cannot be silenced from elsewhere"
    );
    assert!(
        scenario.enemy(near).center().distance(strongbox.position) < 150.0,
        "the drone is on its way"
    );

    scenario.heist().enemies.slots[usize::from(near)] = None;
    scenario.stand(ONE, strongbox.site());
    scenario.hold_use(ONE, tuning::SILENCE_TIME + 0.2);
    scenario.wait(8.0);
    assert!(scenario.status().alarms.is_empty());
    assert!(!scenario.enemy(far).is_alerted());
}

/// Returns a heist whose player has cracked a vault's strongbox and lifted its relic, and the relic's index.
fn carrying_a_relic() -> (Scenario, usize) {
    let mut scenario = Scenario::calm(TaskKind::Boss, 1);
    let (index, strongbox) = find_loot(&mut scenario, |loot| {
        loot.value >= tuning::RELIC_VALUE.start
    });
    scenario.stand(ONE, strongbox.site());
    scenario.hold_use(ONE, tuning::STRONGBOX_OPEN_TIME + 0.2);
    scenario.wait(2.0);
    let relic = scenario.heist().loot[index].loot;
    assert_eq!(relic.value, strongbox.value);
    scenario.stand(ONE, relic.site());
    scenario.press_use(ONE, None);
    assert_eq!(scenario.inventory(ONE).carrying, Some(index as u16));
    assert_eq!(scenario.inventory(ONE).pocketed, 0);
    (scenario, index)
}

#[test]
fn a_thrown_relic_falls_with_its_carriers_gravity_and_otherwise_with_the_fields() {
    for is_shifted in [true, false] {
        let (mut scenario, index) = carrying_a_relic();
        let ground = scenario.plaza(0.0, 20.0);
        let across =
            (scenario.plaza(1.0, 0.0).position - scenario.plaza(0.0, 0.0).position).normalize();
        scenario.stand(ONE, Site::new(ground.above(10.0), ground.up));
        if is_shifted {
            scenario.shift(ONE, across);
        }
        scenario.fire_at(ONE, ground.above(1e4), ONE_TICK);
        let thrower = scenario.character(ONE);
        let start = scenario.heist().loot[index].loot.position;
        assert!(scenario.combat_events.is_empty(), "full hands fire nothing");
        scenario.command(
            ONE,
            CommandKind::Input(Input::default().press(Button::ResetGravity)),
        );
        scenario.wait(1.0 - ONE_TICK);

        let down = if is_shifted {
            across
        } else {
            ground.position.normalize()
        };
        let velocity = thrower.velocity + ground.up * tuning::THROW_SPEED;
        let expected = start + velocity + down * 12.0 * 0.5;
        let position = scenario.heist().loot[index].loot.position;
        assert!(position.distance(expected) < 0.4, "{is_shifted}");
    }
}

#[test]
fn a_relic_is_banked_whether_it_is_carried_or_thrown_through_the_gate() {
    for is_thrown in [true, false] {
        let (mut scenario, index) = carrying_a_relic();
        let value = scenario.heist().loot[index].loot.value;
        scenario.unlock_exit();
        scenario.wait(3.0);
        scenario.stand_at_exit(ONE, if is_thrown { -2.0 } else { 2.0 });
        let outside = scenario
            .layout()
            .exit
            .closed_pose
            .to_world(Vec3::NEG_Y * 40.0);
        scenario.fire_at(ONE, outside, ONE_TICK);
        scenario.wait(1.0);
        assert_eq!(scenario.player_status(ONE).banked, value);
        assert_eq!(scenario.player_status(ONE).is_out, !is_thrown);
    }
}

#[test]
fn what_a_player_dies_with_is_lost_and_what_they_carried_out_is_not() {
    let mut scenario = Scenario::calm(TaskKind::Boss, 2);
    scenario.unlock_exit();
    scenario.wait(3.0);
    scenario.heist().pocket(ONE, 300);
    scenario.stand_at_exit(ONE, 2.0);
    scenario.stand(ONE, scenario.plaza(22.0, 0.0));
    scenario.heist().pocket(ONE, 50);
    scenario.heist().kill_player(ONE, Death::Wounds);
    scenario.step([]);
    assert_eq!(scenario.player_status(ONE).banked, 300);
    assert_eq!(scenario.player_status(ONE).lost, 50);
    assert_eq!(scenario.inventory(ONE).pocketed, 0);
}
