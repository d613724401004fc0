//! Length-limited canonical Huffman codes.

use super::bits::Bits;

/// Builds a complete code for the symbols whose count is not zero, with codewords of at most `max_length` bits.
pub(super) fn build_huffman_code<const N: usize>(counts: &[u32; N], max_length: u32) -> [Bits; N] {
    // A complete code needs at least two codewords, so the first two symbols always have one.
    let mut symbols: Vec<_> = (0..N).filter(|&symbol| symbol < 2 || counts[symbol] > 0).collect();
    symbols.sort_unstable_by_key(|&symbol| u64::from(counts[symbol]) << 16 | symbol as u64);

    // Raising the weights of the rarest symbols reduces the tree's depth, at a negligible cost in size.
    let mut min_weight = (counts.iter().sum::<u32>() >> (max_length - 1)).max(1);
    let depths = loop {
        let depths = compute_leaf_depths(symbols.iter().map(|&symbol| counts[symbol].max(min_weight)).collect());
        if depths[0] <= max_length {
            break depths;
        }
        min_weight *= 2;
    };

    let mut code = [Bits::default(); N];
    let mut length_counts = [0u32; 16];
    for (symbol, depth) in symbols.into_iter().zip(depths) {
        code[symbol].length = depth;
        length_counts[depth as usize] += 1;
    }
    // Canonical codewords ascend by length and then by symbol, and are stored most significant bit first.
    let mut next_codewords = [0u32; 16];
    for length in 1..next_codewords.len() {
        next_codewords[length] = (next_codewords[length - 1] + length_counts[length - 1]) * 2;
    }
    for codeword in code.iter_mut().filter(|codeword| codeword.length > 0) {
        let next_codeword = &mut next_codewords[codeword.length as usize];
        codeword.value = next_codeword.reverse_bits() >> (u32::BITS - codeword.length);
        *next_codeword += 1;
    }
    code
}

/// Builds the Huffman tree by the two-queue method. `weights` ascend, so the first leaf is the deepest.
fn compute_leaf_depths(mut weights: Vec<u32>) -> Vec<u32> {
    let leaf_count = weights.len();
    let root = 2 * leaf_count - 2;
    weights.resize(root + 1, u32::MAX);
    let mut parents = vec![root; root];
    // Internal nodes are also created in ascending order, so the lightest node is at the front of one of the queues.
    let mut next_leaf = 0;
    let mut next_internal = leaf_count;
    for parent in leaf_count..=root {
        let mut weight = 0;
        for _ in 0..2 {
            let is_leaf = next_leaf < leaf_count && weights[next_leaf] <= weights[next_internal];
            let child = if is_leaf { next_leaf } else { next_internal };
            next_leaf += usize::from(is_leaf);
            next_internal += usize::from(!is_leaf);
            parents[child] = parent;
            weight += weights[child];
        }
        weights[parent] = weight;
    }
    let mut depths = vec![0; root + 1];
    for node in (0..root).rev() {
        depths[node] = depths[parents[node]] + 1;
    }
    depths.truncate(leaf_count);
    depths
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn frequent_symbols_get_short_codewords() {
        let expected = [Bits::new(0b01, 2), Bits::new(0, 1), Bits::new(0b011, 3), Bits::default(), Bits::new(0b111, 3)];
        assert_eq!(build_huffman_code(&[20, 40, 9, 0, 10], 7), expected);
    }

    #[test]
    fn codes_are_complete_and_within_the_length_limit() {
        let mut fibonacci = [1; 30];
        (2..30).for_each(|index| fibonacci[index] = fibonacci[index - 1] + fibonacci[index - 2]);
        let single_symbol = std::array::from_fn(|symbol| u32::from(symbol == 9));
        for counts in [fibonacci, single_symbol, [0; 30], [1; 30]] {
            for max_length in [5, 7, 14] {
                let lengths = build_huffman_code(&counts, max_length).map(|codeword| codeword.length);
                assert!(lengths.iter().all(|&length| length <= max_length));
                assert!(lengths.iter().zip(counts).all(|(&length, count)| count == 0 || length > 0));
                let used_lengths = lengths.iter().filter(|&&length| length > 0);
                let kraft_sum: u32 = used_lengths.map(|length| 1 << (max_length - length)).sum();
                assert_eq!(kraft_sum, 1 << max_length);
            }
        }
    }
}
