fn main() -> std::process::ExitCode {
    contract_cli::main()
}
