//! Mutates the table's examples. `FUZZ_ROUNDS` makes the run longer.

use crdsmith_markers::{MarkerTarget, TABLE};
use fastrand::Rng;
use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};

const TARGETS: [MarkerTarget; 6] = [
    MarkerTarget::Field,
    MarkerTarget::Struct,
    MarkerTarget::Enum,
    MarkerTarget::Variant,
    MarkerTarget::Kind,
    MarkerTarget::EnumKind,
];
const ODDITIES: &str = r##", , = == : :: < << > - . .. ! # ? | _ 'a 0 -0.0 1e999 99999999999999999999999999 "" "." "é" b"x" 'c'
    r#"""# r#type self Self crate null true () [] {} (,) {"a":} {:} [,]"##;

fn mutate(tokens: TokenStream, pool: &[TokenTree], rng: &mut Rng) -> TokenStream {
    let mut mutated = Vec::new();
    for token in tokens {
        match (rng.u8(..24), token) {
            (0, _) => {}
            (1, _) => mutated.extend(rng.choice(pool).cloned()),
            (2, token) => mutated.extend([token].into_iter().chain(rng.choice(pool).cloned())),
            (3, token) => mutated.push(Group::new(Delimiter::None, token.into()).into()),
            (_, TokenTree::Group(group)) => {
                mutated.push(Group::new(group.delimiter(), mutate(group.stream(), pool, rng)).into());
            }
            (_, token) => mutated.push(token),
        }
    }
    mutated.into_iter().collect()
}

#[test]
fn no_input_panics_or_vanishes_in_silence() {
    let examples: Vec<TokenStream> = TABLE.iter().map(|definition| definition.example.parse().unwrap()).collect();
    let pool: Vec<_> = examples.iter().cloned().chain([ODDITIES.parse().unwrap()]).flatten().collect();
    let rounds = std::env::var("FUZZ_ROUNDS").map_or(10_000, |rounds| rounds.parse().unwrap());
    let (mut accepted, mut refused) = (0, 0);
    for seed in 0..rounds {
        let mut rng = Rng::with_seed(seed);
        let chosen = (0..rng.u8(1..3)).map(|_| rng.choice(&examples).unwrap()).collect::<Vec<_>>();
        let tokens = mutate(quote::quote!(#(#chosen),*), &pool, &mut rng);
        let (markers, errors) =
            crdsmith_markers::parse(&[syn::parse_quote!(#[crd(#tokens)])], rng.choice(TARGETS).unwrap());
        assert!(tokens.is_empty() || markers.len() + errors.len() > 0, "seed {seed}: {tokens}");
        assert!(errors.iter().all(|error| error.help.is_some()), "seed {seed}: {tokens}: {errors:?}");
        accepted += markers.len();
        refused += errors.len();
    }
    assert!(accepted > refused / 10 && refused > accepted / 10, "{accepted} accepted, {refused} refused");
}
