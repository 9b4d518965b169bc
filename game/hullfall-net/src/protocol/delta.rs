//! Delta compression of one entity's bytes against an older version of them.
//!
//! 1. XOR the new bytes with the old, so that unchanged bytes become zero.
//! 2. Drop the zero bytes, and keep a bit mask of where the others were.
//! 3. Drop the zero bytes of that mask in the same way, which leaves an outer mask.
//!
//! A patch is the new length, the outer mask, what is left of the mask, and the changed bytes.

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

/// XORs `bytes` with `old`, which is cut or padded with zeros to the same length.
fn xor(old: &[u8], bytes: &[u8]) -> Vec<u8> {
    bytes
        .iter()
        .enumerate()
        .map(|(index, byte)| byte ^ old.get(index).unwrap_or(&0))
        .collect()
}

/// Returns the patch that turns `old` into `new`.
pub(crate) fn diff(old: &[u8], new: &[u8]) -> Vec<u8> {
    let changes = remove_zeros(&xor(old, new));
    let outer = remove_zeros(&changes.mask);
    let length = encode(&(new.len() as u16));
    [length, outer.mask, outer.nonzero, changes.nonzero].concat()
}

/// Applies a patch from [`diff`] to `old`. Returns `None` if the patch is malformed.
pub(crate) fn apply(old: &[u8], patch: &[u8]) -> Option<Vec<u8>> {
    let (length, rest) = postcard::take_from_bytes::<u16>(patch).ok()?;
    let length = usize::from(length);
    if length > MAX_ENTITY_BYTES {
        return None;
    }
    let mask_length = length.div_ceil(BITS_PER_BYTE);
    let (outer_mask, rest) = rest.split_at_checked(mask_length.div_ceil(BITS_PER_BYTE))?;
    let mut nonzero = rest.iter().copied();
    let mask = restore_zeros(outer_mask, mask_length, &mut nonzero)?;
    let changes = restore_zeros(&mask, length, &mut nonzero)?;
    Some(xor(old, &changes))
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
}
