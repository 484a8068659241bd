use diorama_scene::OrderKey;

fn key(text: &str) -> OrderKey {
    text.parse().unwrap()
}

#[test]
fn there_is_always_a_key_between_two_neighbours() {
    let mut random = fastrand::Rng::with_seed(2);
    // Keys that a person or a script might have written, as well as those made here.
    let mut keys =
        ["Y00", "Yzz", "Z0", "Zz", "a0", "a0z", "az", "b00", "b01", "c000", "c001"].map(key).to_vec();
    for step in 0..4000_usize {
        let place = if step < keys.len() { keys.len() - step } else { random.usize(..=keys.len()) };
        let made = OrderKey::between(place.checked_sub(1).map(|before| &keys[before]), keys.get(place));
        keys.insert(place, key(made.unwrap_or_else(|| panic!("no key at {place} in {keys:?}")).as_str()));
    }
    assert!(keys.is_sorted_by(|a, b| a.as_str() < b.as_str()));
    assert_eq!(OrderKey::between(Some(&key("b00")), Some(&key("b01"))), Some(key("b00V")));
}

#[test]
fn keys_grow_with_the_logarithm_of_their_number() {
    let zero = OrderKey::default();
    for (before, after, longest) in
        [(Some(&zero), None, 4), (None, Some(&zero), 4), (Some(&zero), Some(&key("a1")), 6)]
    {
        let keys = OrderKey::spread(before, after, 60_000).unwrap();
        assert_eq!(keys.len(), 60_000);
        assert!(before.into_iter().chain(&keys).chain(after).is_sorted_by(|a, b| a < b));
        assert_eq!(keys.iter().map(|key| key.as_str().len()).max(), Some(longest));
    }
}

#[test]
fn where_there_is_no_room_there_is_no_key() {
    for (before, after) in [("a1", "a1"), ("a2", "a1"), ("a1", "a10")] {
        assert_eq!(OrderKey::between(Some(&key(before)), Some(&key(after))), None);
    }
    assert_eq!(OrderKey::between(Some(&key("jzzzzzzzzzz")), None), None);
    assert_eq!(OrderKey::between(None, Some(&key("Q0000000000"))), None);
}

#[test]
fn text_that_is_no_key_is_refused() {
    for text in ["", "a", "b0", "10", "a-", "aé", "z00000000000000000000000000"] {
        assert!(text.parse::<OrderKey>().is_err(), "{text}");
    }
}
