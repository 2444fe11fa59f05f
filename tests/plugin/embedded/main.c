void print_systems(void);

int main(void) {
    print_systems();
    return 0;
}
