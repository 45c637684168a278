//! The inside of JSON strings, sixteen bytes at a time.

use wide::u8x16;

const EVEN_BITS: u64 = 0x5555_5555_5555_5555;

/// The position of the first quote, backslash or control character from `at` on, or else the end.
#[inline]
pub(super) fn next_special(bytes: &[u8], mut at: usize) -> usize {
    while let Some(&block) = bytes.get(at..).and_then(<[u8]>::first_chunk) {
        let found = specials(block.into());
        if found != 0 {
            return at + found.trailing_zeros() as usize;
        }
        at += 16;
    }
    bytes[at..].iter().position(|byte| matches!(byte, b'"' | b'\\' | ..b' ')).map_or(bytes.len(), |offset| at + offset)
}

/// As [`next_special`], except that it may pass over `\"`, `\\` and `\n`. It takes no branch for them, since none could be foreseen.
pub(super) fn past_common_escapes(bytes: &[u8], mut at: usize) -> usize {
    while let Some(blocks) = bytes.get(at..).and_then(<[u8]>::first_chunk::<64>) {
        let (mut special, mut backslashes, mut common) = (0, 0, 0);
        for (&block, shift) in blocks.as_chunks().0.iter().zip([0, 16, 32, 48]) {
            let block = u8x16::from_array(block);
            special |= u64::from(specials(block)) << shift;
            backslashes |= u64::from(equal(block, b'\\').to_bitmask()) << shift;
            common |= u64::from((equal(block, b'"') | equal(block, b'\\') | equal(block, b'n')).to_bitmask()) << shift;
        }
        // In a run of backslashes every other one starts an escape. Adding its first bit to a run clears it.
        let firsts = backslashes & !(backslashes << 1);
        let in_even_runs = backslashes & !backslashes.wrapping_add(firsts & EVEN_BITS);
        let escapes = (in_even_runs & EVEN_BITS) | (backslashes & !in_even_runs & !EVEN_BITS);
        // An escape that starts in the last byte is left to the next round.
        let (passed, unfinished) = (escapes & (common >> 1), escapes & (1 << 63));
        let stops = special & !(passed | passed << 1 | unfinished);
        if stops != 0 {
            return at + stops.trailing_zeros() as usize;
        }
        at += if unfinished == 0 { 64 } else { 63 };
    }
    next_special(bytes, at)
}

/// Makes `text` the string from `at` on, and returns the position of its closing quote. None for all but the common forms.
pub(super) fn unescape(bytes: &[u8], mut at: usize, text: &mut Vec<u8>) -> Option<usize> {
    text.clear();
    loop {
        // To copy a whole block and take some back is quicker than to copy a few bytes.
        let rest = bytes.get(at..)?;
        let block = rest.first_chunk().copied().unwrap_or_else(|| padded(rest));
        let plain = (specials(block.into()) | 1 << 16).trailing_zeros() as usize;
        let length = text.len() + plain;
        text.extend_from_slice(&block);
        text.truncate(length);
        at += plain;
        match block.get(plain) {
            None => {}
            Some(b'"') => return Some(at),
            Some(b'\\') => {
                text.push(unescaped(*bytes.get(at + 1)?)?);
                at += 2;
            }
            Some(_) => return None,
        }
    }
}

/// With zeros, which no string may have.
#[cold]
fn padded(bytes: &[u8]) -> [u8; 16] {
    std::array::from_fn(|index| bytes.get(index).copied().unwrap_or(0))
}

/// What `letter` stands for after a backslash, unless it is `u`.
#[inline(always)]
pub(super) fn unescaped(letter: u8) -> Option<u8> {
    const MEANINGS: [u8; 256] = {
        let (letters, meanings) = (br#""\/bfnrt"#, b"\"\\/\x08\x0C\n\r\t");
        let (mut table, mut index) = ([0; 256], 0);
        while index < letters.len() {
            table[letters[index] as usize] = meanings[index];
            index += 1;
        }
        table
    };
    Some(MEANINGS[usize::from(letter)]).filter(|&meaning| meaning != 0)
}

/// A bit for each quote, backslash and control character.
#[inline(always)]
fn specials(block: u8x16) -> u32 {
    (equal(block, b'"') | equal(block, b'\\') | block.min(u8x16::splat(0x1F)).simd_eq(block)).to_bitmask()
}

#[inline(always)]
fn equal(block: u8x16, byte: u8) -> u8x16 {
    block.simd_eq(u8x16::splat(byte))
}
