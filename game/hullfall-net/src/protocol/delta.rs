//! Delta compression of one entity's bytes against an older version of them.
//!
//! 1. If the length has changed, choose a split. The bytes before it line up with the start of the
//!    old ones, and the rest with their end, so that a field which comes or goes shifts nothing.
//! 2. XOR the new bytes with the old, so that unchanged bytes become zero.
//! 3. Drop the zero bytes, and keep a bit mask of where the others were.
//! 4. Drop the zero bytes of that mask in the same way, which leaves an outer mask.
//!
//! A patch is the new length, any split, the outer mask, what is left of the mask, and the changed bytes.

use super::encode;

/// The largest size of an encoded entity.
pub(crate) const MAX_ENTITY_BYTES: usize = 1024;
const BITS_PER_BYTE: usize = 8;

/// A string of bytes without its zeros.
struct Sparse {
    /// A bit for each original byte, set if that byte is not zero.
    mask: Vec<u8>,
    nonzero: Vec<u8>,
}

fn remove_zeros(bytes: &[u8]) -> Sparse {
    let mut mask = vec![0; bytes.len().div_ceil(BITS_PER_BYTE)];
    let mut nonzero = Vec::new();
    for (index, &byte) in bytes.iter().enumerate() {
        if byte != 0 {
            mask[index / BITS_PER_BYTE] |= 1 << (index % BITS_PER_BYTE);
            nonzero.push(byte);
        }
    }
    Sparse { mask, nonzero }
}

/// Undoes [`remove_zeros`]. Returns `None` if `mask` or `nonzero` is too short.
fn restore_zeros(
    mask: &[u8],
    length: usize,
    nonzero: &mut impl Iterator<Item = u8>,
) -> Option<Vec<u8>> {
    let mut bytes = vec![0; length];
    for (index, byte) in bytes.iter_mut().enumerate() {
        if mask.get(index / BITS_PER_BYTE)? & (1 << (index % BITS_PER_BYTE)) != 0 {
            *byte = nonzero.next()?;
        }
    }
    Some(bytes)
}

/// Returns the byte of `old` that lines up with `index` of `length` new bytes, or zero if none does.
fn old_byte(old: &[u8], index: usize, length: usize, split: usize) -> u8 {
    let old_index = if index < split {
        Some(index)
    } else {
        (index + old.len()).checked_sub(length)
    };
    old_index
        .and_then(|index| old.get(index))
        .map_or(0, |&byte| byte)
}

fn xor(old: &[u8], bytes: &[u8], split: usize) -> Vec<u8> {
    bytes
        .iter()
        .enumerate()
        .map(|(index, byte)| byte ^ old_byte(old, index, bytes.len(), split))
        .collect()
}

/// Returns the split that leaves the most bytes unchanged.
fn best_split(old: &[u8], new: &[u8]) -> usize {
    let mut best = 0;
    let mut best_gain = 0;
    let mut gain = 0;
    for (index, &byte) in new.iter().enumerate() {
        gain += i32::from(byte == old_byte(old, index, new.len(), new.len()));
        gain -= i32::from(byte == old_byte(old, index, new.len(), 0));
        if gain > best_gain {
            best_gain = gain;
            best = index + 1;
        }
    }
    best
}

/// Returns the patch that turns `old` into `new`.
pub(crate) fn diff(old: &[u8], new: &[u8]) -> Vec<u8> {
    let mut header = encode(&(new.len() as u16));
    let mut split = 0;
    if new.len() != old.len() {
        split = best_split(old, new);
        header.extend(encode(&(split as u16)));
    }
    let changes = remove_zeros(&xor(old, new, split));
    let outer = remove_zeros(&changes.mask);
    [header, outer.mask, outer.nonzero, changes.nonzero].concat()
}

/// Applies a patch from [`diff`] to `old`. Returns `None` if the patch is malformed.
pub(crate) fn apply(old: &[u8], patch: &[u8]) -> Option<Vec<u8>> {
    let (length, rest) = postcard::take_from_bytes::<u16>(patch).ok()?;
    let length = usize::from(length);
    if length > MAX_ENTITY_BYTES {
        return None;
    }
    let (split, rest) = if length == old.len() {
        (0, rest)
    } else {
        postcard::take_from_bytes::<u16>(rest).ok()?
    };
    let mask_length = length.div_ceil(BITS_PER_BYTE);
    let (outer_mask, rest) = rest.split_at_checked(mask_length.div_ceil(BITS_PER_BYTE))?;
    let mut nonzero = rest.iter().copied();
    let mask = restore_zeros(outer_mask, mask_length, &mut nonzero)?;
    let changes = restore_zeros(&mask, length, &mut nonzero)?;
    Some(xor(old, &changes, split.into()))
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::{apply, diff};

    #[test]
    fn a_patch_restores_any_change() {
        let mut rng = rand_pcg::Pcg64::seed_from_u64(4);
        for _ in 0..500 {
            let old_length = rng.random_range(0..400);
            let old: Vec<u8> = (0..old_length).map(|_| rng.random()).collect();
            let new: Vec<u8> = (0..old.len() * 7 % 401)
                .map(|index| match old.get(index) {
                    Some(&byte) if rng.random_bool(0.8) => byte,
                    _ => index as u8,
                })
                .collect();
            assert_eq!(apply(&old, &diff(&old, &new)), Some(new));
        }
    }

    #[test]
    fn a_small_change_makes_a_small_patch() {
        let old = [7; 300];
        let mut new = old;
        new[299] = 8;
        // Two bytes of length, five of outer mask, one of mask, and the changed byte.
        assert_eq!(diff(&old, &new).len(), 9);
    }

    #[test]
    fn a_field_that_goes_from_the_middle_changes_no_other_byte() {
        let old = Vec::from_iter(1..=120);
        let new = [&old[..50], &old[90..]].concat();
        // A byte of length, one of split, and two of outer mask.
        assert_eq!(diff(&old, &new).len(), 4);
        assert_eq!(apply(&old, &diff(&old, &new)), Some(new));
    }
}
