//! Any text as LaTeX that pdfLaTeX sets without a further package.

use super::text::printable;

/// The command that stands for a character which has no command here.
const OTHER: &str = "\\slidelabchar";

/// Sets the character if the engine or the document's encodings know it, and else its number.
const DEFINITION: &str = "\\providecommand{\\slidelabchar}[2]{{\\ifdefined\\Umathchar#1\\else\
                          \\ifcsname u8:\\detokenize{#1}\\endcsname#1\\else[U+#2]\\fi\\fi}}\n";

/// Characters with their commands in mathematics.
const SYMBOLS: &str = "\
    α alpha  β beta  γ gamma  δ delta  ε varepsilon  ϵ epsilon  ζ zeta  η eta  θ theta  ϑ vartheta  ι iota  κ kappa  \
    λ lambda  μ mu  µ mu  ν nu  ξ xi  π pi  ϖ varpi  ρ rho  ϱ varrho  σ sigma  ς varsigma  τ tau  υ upsilon  φ varphi  \
    ϕ phi  χ chi  ψ psi  ω omega  Γ Gamma  Δ Delta  ∆ Delta  Θ Theta  Λ Lambda  Ξ Xi  Π Pi  Σ Sigma  Υ Upsilon  Φ Phi  \
    Ψ Psi  Ω Omega  \u{2126} Omega  ± pm  ∓ mp  × times  ÷ div  · cdot  ⋅ cdot  ∗ ast  ⋆ star  ★ star  ∘ circ  ∙ bullet  \
    ≤ leq  ≥ geq  ≠ neq  ≈ approx  ∼ sim  ≃ simeq  ≅ cong  ≡ equiv  ≪ ll  ≫ gg  ≺ prec  ≻ succ  ∝ propto  ∞ infty  √ surd  \
    ∑ sum  ∏ prod  ∫ int  ∂ partial  ∇ nabla  ∈ in  ∉ notin  ∋ ni  ⊂ subset  ⊃ supset  ⊆ subseteq  ⊇ supseteq  ∪ cup  \
    ∩ cap  ∖ setminus  ∅ emptyset  ∀ forall  ∃ exists  ¬ neg  ∧ wedge  ∨ vee  ⊕ oplus  ⊗ otimes  ⊤ top  ⊥ bot  ∣ mid  \
    ∥ parallel  → rightarrow  ← leftarrow  ↔ leftrightarrow  ↑ uparrow  ↓ downarrow  ⇒ Rightarrow  ⇐ Leftarrow  \
    ⇔ Leftrightarrow  ⇌ rightleftharpoons  ↦ mapsto  ⌊ lfloor  ⌋ rfloor  ⌈ lceil  ⌉ rceil  ⟨ langle  ⟩ rangle  ℓ ell  \
    ℏ hbar  ℵ aleph  ⋯ cdots  △ triangle  ⋄ diamond";

/// Characters that look like Latin ones, and those.
const LOOKALIKES: [&str; 2] = ["ΑΒΕΖΗΙΚΜΝΟΡΤΧο\u{2009}\u{202f}", "ABEZHIKMNOPTXo  "];
const SUBSCRIPTS: [&str; 2] = ["₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₒₓₕₖₗₘₙₚₛₜᵢⱼ", "0123456789+-=()aeoxhklmnpstij"];
const SUPERSCRIPTS: [&str; 2] = ["⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁿⁱᵏ", "0123456789+-=()nik"];

/// LaTeX knows these, but stops at them in its default font encoding.
const ONLY_IN_T1: &str = "«»‹›‚„˛ÐðÞþĄąĐđĘęĦħĮįŊŋŲųǪǫ";

/// Combining marks, with their commands in text and in mathematics.
const ACCENTS: [(char, &str, &str); 9] = [
    ('\u{300}', "`", "grave"),
    ('\u{301}', "'", "acute"),
    ('\u{302}', "^", "hat"),
    ('\u{303}', "~", "tilde"),
    ('\u{304}', "=", "bar"),
    ('\u{306}', "u", "breve"),
    ('\u{307}', ".", "dot"),
    ('\u{308}', "\"", "ddot"),
    ('\u{30c}', "v", "check"),
];

pub(super) fn escaped(text: &str) -> String {
    let text = printable(text);
    let mut characters = text.chars().peekable();
    let mut escaped = String::new();
    while let Some(own) = characters.next() {
        let accent = ACCENTS.iter().find(|(mark, ..)| characters.peek() == Some(mark));
        if let Some(accented) = accent.and_then(|(_, in_text, in_math)| accented(own, in_text, in_math)) {
            characters.next();
            escaped += &accented;
            continue;
        }
        escaped += &character(own);
        // Two of these would be set as one sign.
        if "-',".contains(own) && characters.peek() == Some(&own) {
            escaped += "{}";
        }
    }
    escaped
}

/// The line that must come before `latex`, which is mostly none.
pub(super) fn definitions_for(latex: &str) -> &'static str {
    if latex.contains(OTHER) { DEFINITION } else { "" }
}

fn symbol(own: char) -> Option<&'static str> {
    SYMBOLS.split("  ").find_map(|entry| entry.strip_prefix(own)?.strip_prefix(' '))
}

fn counterpart(own: char, [from, to]: [&str; 2]) -> Option<char> {
    from.chars().zip(to.chars()).find(|&(known, _)| known == own).map(|(_, counterpart)| counterpart)
}

fn accented(base: char, in_text: &str, in_math: &str) -> Option<String> {
    match base.is_ascii_alphabetic() {
        true => Some(format!("\\{in_text}{{{base}}}")),
        false => Some(format!("$\\{in_math}{{\\{}}}$", symbol(base)?)),
    }
}

fn character(own: char) -> String {
    match own {
        '&' | '%' | '$' | '#' | '_' | '{' | '}' => format!("\\{own}"),
        // After a row's `\\`, LaTeX would read a bare `[` or `*` as an argument.
        '[' | ']' | '*' => format!("{{{own}}}"),
        '\\' => "\\textbackslash{}".into(),
        '~' => "\\textasciitilde{}".into(),
        '^' => "\\textasciicircum{}".into(),
        '<' => "\\textless{}".into(),
        '>' => "\\textgreater{}".into(),
        '|' => "\\textbar{}".into(),
        '`' => "\\textasciigrave{}".into(),
        '"' => "\\texttt{\\char34}".into(),
        _ if own.is_ascii() => own.into(),
        '–' => "--".into(),
        '−' => "$-$".into(),
        '′' => "$'$".into(),
        '″' => "$''$".into(),
        '†' => "$^\\dagger$".into(),
        _ if ONLY_IN_T1.contains(own) => format!("{{\\fontencoding{{T1}}\\selectfont {}}}", other(own)),
        'À'..='ÿ' if own.is_alphabetic() => own.into(),
        _ => symbol(own)
            .map(|command| format!("$\\{command}$"))
            .or_else(|| counterpart(own, LOOKALIKES).map(String::from))
            .or_else(|| counterpart(own, SUBSCRIPTS).map(|plain| format!("$_{{{plain}}}$")))
            .or_else(|| counterpart(own, SUPERSCRIPTS).map(|plain| format!("$^{{{plain}}}$")))
            .unwrap_or_else(|| other(own)),
    }
}

fn other(own: char) -> String {
    format!("{OTHER}{{{own}}}{{{:04X}}}", u32::from(own))
}

#[test]
fn text_stays_text_and_signs_become_commands() {
    assert_eq!(escaped("\\input{a_b} 5% --x"), "\\textbackslash{}input\\{a\\_b\\} 5\\% -{}-x");
    assert_eq!(escaped("Σ Ω ν − √ h₁ f\u{302}"), r"$\Sigma$ $\Omega$ $\nu$ $-$ $\surd$ h$_{1}$ \^{f}");
    assert_eq!(escaped("中"), r"\slidelabchar{中}{4E2D}");
}
