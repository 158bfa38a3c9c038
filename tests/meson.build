# Each file in unit/, cli/ and conformance/ is a suite that speaks TAP.
find_files = ['sh', '-c', 'cd "$0" && LC_ALL=C ls $1', meson.current_source_dir()]
test_env = {'OFFERSIM': offersim.full_path(), 'G_TEST_SRCDIR': meson.project_source_root()}

support = static_library(
  'support',
  run_command(find_files, 'support/*.c fuzz/targets.c', check: true).stdout().split(),
  dependencies: sim,
)

# One program holds all tests in C, since each link of the optimized library takes seconds.
unit_sources = run_command(find_files, 'unit/*.c', check: true).stdout().split()
suites = []
foreach path : unit_sources
  suites += path.split('/')[1].split('.')[0]
endforeach
configure_file(output: 'suite_list.h', configuration: {'EACH_SUITE(X)': 'X(' + ') X('.join(suites) + ')'})
unit = executable('unit-tests', unit_sources, link_whole: support, dependencies: sim)
foreach name : suites
  test('unit-' + name, unit, args: ['--tap', '-p', '/' + name], protocol: 'tap', env: test_env, timeout: 600)
endforeach

if get_option('fuzzers')
  executable('fuzz', 'fuzz/main.c', link_with: support, link_args: '-fsanitize=fuzzer', dependencies: sim)
endif

foreach path : run_command(find_files, 'cli/*.sh conformance/*.sh', check: true).stdout().split()
  test(path.split('.')[0].replace('/', '-'), find_program(path), protocol: 'tap', env: test_env, depends: offersim, timeout: 600)
endforeach
