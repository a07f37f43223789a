//! Settings that take one of a few words.

use strum::VariantNames;

use crate::model::text;

/// Declares an enum that is written in kebab-case, and read in any letter case.
macro_rules! choice {
    ($(#[$attribute:meta])* pub enum $name:ident $variants:tt) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, serde_with::SerializeDisplay, serde_with::DeserializeFromStr)]
        #[derive(strum::Display, strum::EnumString, strum::VariantNames)]
        #[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
        #[strum(parse_err_ty = String, parse_err_fn = crate::model::names::not_a_choice::<Self>)]
        $(#[$attribute])*
        pub enum $name $variants
    };
}
pub(crate) use choice;

pub fn not_a_choice<T: VariantNames>(typed: &str) -> String {
    format!("`{}` is not one of {}", text::printable(&text::shortened(typed, 70)), text::listed(T::VARIANTS))
}
