fn main() {
    contract_cli::main()
}
