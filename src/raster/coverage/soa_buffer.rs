//! Structure-of-arrays buffers that are written one SIMD vector at a time.

/// Declares a buffer of parallel arrays, a struct of slices for reading them, and one for writing past their end.
///
/// The arrays have a vector of padding, so a whole vector can be stored when only its first lanes are valid.
macro_rules! soa_buffer {
    (
        $(#[$attribute:meta])*
        $visibility:vis struct $buffer:ident, $slices:ident, $tail:ident {
            $($(#[$field_attribute:meta])* $field:ident: $element:ty,)+
        }
    ) => {
        $(#[$attribute])*
        #[derive(Default)]
        $visibility struct $buffer {
            /// The number of valid entries. A writer increases it after it has filled the tail.
            pub len: usize,
            capacity: usize,
            $($field: Vec<$element>,)+
        }

        #[derive(Clone, Copy)]
        $visibility struct $slices<'a> {
            $($(#[$field_attribute])* pub $field: &'a [$element],)+
        }

        $visibility struct $tail<'a> {
            $(pub $field: &'a mut [$element],)+
        }

        impl $buffer {
            #[cfg_attr(optimized, inline(always))]
            pub fn get(&self, range: std::ops::Range<usize>) -> $slices<'_> {
                debug_assert!(range.end <= self.len, "range {range:?} exceeds len {}", self.len);
                $slices { $($field: &self.$field[range.clone()],)+ }
            }

            /// The `count` entries after the valid ones, followed by the padding. Their values are unspecified.
            #[cfg_attr(optimized, inline(always))]
            pub fn reserve_tail(&mut self, count: usize) -> $tail<'_> {
                let range = self.len..self.len + count + $crate::simd::MAX_LANES;
                if self.capacity < range.end {
                    self.grow(range.end);
                }
                $tail { $($field: &mut self.$field[range.clone()],)+ }
            }

            pub fn get_capacity_bytes(&self) -> usize {
                0 $(+ self.$field.capacity() * size_of::<$element>())+
            }

            #[cold]
            fn grow(&mut self, capacity: usize) {
                self.capacity = capacity;
                $(self.$field.resize(capacity, Default::default());)+
            }
        }
    };
}
pub(super) use soa_buffer;

#[cfg(test)]
mod tests {
    use crate::simd::MAX_LANES;

    soa_buffer! {
        struct PairBuffer, Pairs, PairTail {
            keys: i32,
            values: u8,
        }
    }

    #[test]
    fn the_tail_is_padded_and_growth_preserves_entries() {
        let mut buffer = PairBuffer::default();
        let tail = buffer.reserve_tail(2);
        assert_eq!([tail.keys.len(), tail.values.len()], [2 + MAX_LANES; 2]);
        tail.keys.fill(7);
        tail.values.fill(8);
        buffer.len = 2;
        buffer.reserve_tail(1000).keys.fill(9);
        buffer.len = 3;
        assert_eq!(buffer.get(1..3).keys, [7, 9]);
        assert_eq!(buffer.get(0..2).values, [8, 8]);
        assert!(buffer.get_capacity_bytes() >= 1002 * (size_of::<i32>() + size_of::<u8>()));
    }
}
