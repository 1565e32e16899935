//! Prints the code, with the blank lines between items that a person would leave.

use proc_macro2::TokenStream;

pub(super) fn print(code: TokenStream) -> Result<String, String> {
    let file: syn::File = syn::parse2(code).map_err(|error| error.to_string())?;
    let printed = prettyplease::unparse(&file);
    let mut spaced = String::with_capacity(printed.len() + printed.len() / 16);
    let mut previous = "";
    // No literal spans lines, so a line that looks like code is code.
    let mut lines = printed.lines();
    while let Some(line) = lines.next() {
        let code = line.trim_start();
        if starts_item(code) && ends_item(previous, line) {
            spaced.push('\n');
        }
        if code == "#[allow(" {
            let lints: Vec<&str> =
                lines.by_ref().map(str::trim).take_while(|lint| *lint != ")]").collect();
            spaced.extend([line, &lints.join(" "), ")]\n"]);
        } else if code.starts_with("rt::") && code.contains("!(") {
            // prettyplease prints a macro's arguments token by token.
            spaced
                .extend([&line.replace("& [", "&[").replace(" < ", "<").replace(" >", ">"), "\n"]);
        } else {
            spaced.extend([line, "\n"]);
        }
        previous = line;
    }
    Ok(spaced)
}

fn starts_item(line: &str) -> bool {
    let keywords = ["///", "#[", "impl", "pub ", "pub(", "fn ", "const ", "static RULES"];
    keywords.iter().any(|keyword| line.starts_with(keyword))
        || (line.starts_with("rt::") && line.contains("!("))
}

fn ends_item(previous: &str, line: &str) -> bool {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let code = previous.trim_start();
    let both_macros = code.starts_with("rt::") && line.trim_start().starts_with("rt::");
    indent(previous) == indent(line)
        && previous.ends_with(['}', ';'])
        && !code.starts_with("///")
        && !both_macros
}
