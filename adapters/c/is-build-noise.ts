const STEP =
  /^\[ {0,2}(\d+)(?:%|\/(\d+))\] (?:Building \S+ object |Linking (?:\S+ (?:executable|\w+ (?:library|module))|(?:static )?target) |Built target |Compiling \S+ object )/;
const CHATTER = new RegExp(
  "^(?:-- (?:The \\S+ compiler identification is |Detecting \\S+ compile[r ].*(?<!failed)$|Configuring done|Generating done" +
    "|Check for working \\S+ compiler: .*(?<!broken)$|(?:Looking for|Performing Test) .*(?<!not found|Failed)$)" +
    "|(?:Scanning|Consolidate compiler generated) dependencies of target |ninja: Entering directory " +
    "| {2}(?:CC|CXX|CCLD|CXXLD|AR|LD) {2,9}\\S+$)",
);
const COMMAND =
  /^(?:libtool: \w+: +|ccache |: && )?(?:\S*[\\/-])?(?:cc|c\+\+|gcc|g\+\+|clang|clang\+\+)(?:-\d+)? (?:.* )?-[co] /;
const ARCHIVING =
  /^(?:libtool: \w+: +)?(?:ar -?[crsuvD]{1,5} \S+\.a |ranlib \S+\.a$|make(?: -[\w-]+)* -C \S+(?: [\w-]+)?$)/;

/** The progress of make, CMake and ninja. Their last step stays: it is all that a good build has to say. */
export function isBuildNoise(text: string, showsCommands: boolean): boolean {
  const step = STEP.exec(text);
  if (step) return step[2] ? step[1] !== step[2] : !text.startsWith("[100%] Built");
  return CHATTER.test(text) || (!showsCommands && (isCommand(text) || ARCHIVING.test(text)));
}

/** A compiler's command line, as make echoes it. */
export function isCommand(text: string): boolean {
  return COMMAND.test(text);
}
