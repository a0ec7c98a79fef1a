// The opcodes of the instructions that evex.ts encodes.

export interface Opcode {
  /** 1 for 0F, 2 for 0F38 and 3 for 0F3A. */
  readonly map: number;
  /** 0 for none, 1 for 66, 2 for F3 and 3 for F2. */
  readonly prefix: number;
  readonly isWide: boolean;
  /** Below this many bytes, and without a mask, keystone knows it. */
  readonly fromSize: number;
  readonly code: number;
  /** What stands in place of a register in the ModRM byte. */
  readonly extension: number | null;
  /** The operand that may be memory is the last. */
  readonly isReversed: boolean;
}

/**
 * After a mnemonic, `/store` is for a result in memory, `/byte` for an immediate, and `/generalN` for a general register
 * as operand N. After its code, `.N` is the extension, and `<` marks it as reversed.
 */
const rows: readonly (readonly [map: number, prefix: number, wide: number, fromSize: number, codes: string])[] = [
  [1, 0, 0, 16, "vcvttps2udq=78"],
  [1, 0, 0, 64, "kmovw=92 knotw=44 vaddps=58 vcmpps=c2 vcvtdq2ps=5b vcvtps2pd=5a vdivps=5e vmaxps=5f vminps=5d"],
  [1, 0, 0, 64, "vmovaps=28 vmovups/store=11< vmovups=10 vmulps=59 vshufps=c6 vsqrtps=51 vsubps=5c"],
  [1, 0, 1, 16, "vcvtqq2ps=5b vcvttpd2udq=78"],
  [1, 0, 1, 64, "kandnq=42 kandq=41 knotq=44 korq=45 kxorq=47"],
  [1, 1, 0, 16, "vcvttps2qq=7a vcvttps2uqq=78"],
  [1, 1, 0, 64, "kmovb=92 knotb=44 vpackssdw=6b vpacksswb=63 vpackuswb=67 vpaddb=fc vpaddd=fe vpaddsb=ec vpaddsw=ed"],
  [1, 1, 0, 64, "vpaddusb=dc vpaddusw=dd vpaddw=fd vpavgb=e0 vpavgw=e3 vpmaddwd=f5 vpmaxsw=ee vpmaxub=de vpminsw=ea"],
  [1, 1, 0, 64, "vpminub=da vpmulhuw=e4 vpmullw=d5 vpsadbw=f6 vpshufd=70 vpslld/byte=72.6 vpslld=f2"],
  [1, 1, 0, 64, "vpsllw/byte=71.6 vpsllw=f1 vpsrad/byte=72.4 vpsrad=e2 vpsraw/byte=71.4 vpsraw=e1 vpsrld/byte=72.2"],
  [1, 1, 0, 64, "vpsrld=d2 vpsrldq=73.3 vpsrlw/byte=71.2 vpsrlw=d1 vpsubb=f8 vpsubd=fa vpsubsb=e8 vpsubsw=e9"],
  [1, 1, 0, 64, "vpsubusb=d8 vpsubusw=d9 vpsubw=f9 vpunpckhbw=68 vpunpckhdq=6a vpunpckhwd=69 vpunpcklbw=60"],
  [1, 1, 0, 64, "vpunpckldq=62 vpunpcklwd=61"],
  [1, 1, 1, 16, "vcvttpd2qq=7a vcvttpd2uqq=78 vpsraq/byte=72.4 vpsraq=e2"],
  [1, 1, 1, 64, "knotd=44 vaddpd=58 vcmppd=c2 vcvtpd2ps=5a vcvttpd2dq=e6 vdivpd=5e vmaxpd=5f vminpd=5d vmulpd=59"],
  [1, 1, 1, 64, "vpaddq=d4 vpandnq=df vpandq=db vpmuludq=f4 vporq=eb vpsllq/byte=73.6 vpsllq=f3 vpsrlq/byte=73.2"],
  [1, 1, 1, 64, "vpsrlq=d3 vpsubq=fb vpunpckhqdq=6d vpunpcklqdq=6c vpxorq=ef vshufpd=c6 vsqrtpd=51 vsubpd=5c"],
  [1, 2, 0, 16, "vcvtudq2pd=7a"],
  [1, 2, 0, 64, "vcvtdq2pd=e6 vcvttps2dq=5b vmovdqu32=6f vmovdqu32/store=7f< vpshufhw=70"],
  [1, 2, 1, 16, "vcvtqq2pd=e6 vcvtuqq2pd=7a"],
  [1, 2, 1, 64, "vmovdqu64=6f vmovdqu64/store=7f<"],
  [1, 3, 0, 16, "vcvtudq2ps=7a"],
  [1, 3, 0, 64, "kmovd=92 vmovdqu8=6f vmovdqu8/store=7f< vpshuflw=70"],
  [1, 3, 1, 16, "vcvtuqq2ps=7a"],
  [1, 3, 1, 64, "kmovq/general1=93 kmovq/general0=92 vmovdqu16=6f vmovdqu16/store=7f<"],
  [2, 1, 0, 16, "vpbroadcastb/general0=7a vpbroadcastd/general0=7c vpbroadcastw/general0=7b vpermb=8d vpermi2b=75"],
  [2, 1, 0, 16, "vpermi2d=76 vpermi2ps=77 vplzcntd=44 vpopcntb=54 vpopcntd=55 vprolvd=15 vprorvd=14"],
  [2, 1, 0, 64, "vbroadcastss=18 vfmadd231ps=b8 vpabsb=1c vpabsd=1e vpabsw=1d vpackusdw=2b vpblendmb=66"],
  [2, 1, 0, 64, "vpblendmd=64 vpcompressb=63< vpcompressd=8b< vpermd=36 vpermps=16 vpexpandb=62 vpexpandd=89"],
  [2, 1, 0, 64, "vpmaddubsw=04 vpmaxsb=3c vpmaxsd=3d vpmaxud=3f vpmaxuw=3e vpminsb=38 vpminsd=39 vpminud=3b"],
  [2, 1, 0, 64, "vpminuw=3a vpmovsxbd=21 vpmovsxbq=22 vpmovsxbw=20 vpmovsxdq=25 vpmovsxwd=23 vpmovsxwq=24"],
  [2, 1, 0, 64, "vpmovzxbd=31 vpmovzxbq=32 vpmovzxbw=30 vpmovzxdq=35 vpmovzxwd=33 vpmovzxwq=34 vpmulld=40"],
  [2, 1, 0, 64, "vpshufb=00 vpsllvd=47 vpsravd=46 vpsrlvd=45"],
  [2, 1, 1, 16, "vpabsq=1f vpbroadcastq/general0=7c vpermi2pd=77 vpermi2q=76 vpermi2w=75 vpermw=8d vplzcntq=44"],
  [2, 1, 1, 16, "vpmaxsq=3d vpmaxuq=3f vpminsq=39 vpminuq=3b vpmullq=40 vpopcntq=55 vpopcntw=54 vprolvq=15"],
  [2, 1, 1, 16, "vprorvq=14 vpsllvw=12 vpsravq=46 vpsravw=11 vpsrlvw=10"],
  [2, 1, 1, 32, "vpermpd=16 vpermq=36"],
  [2, 1, 1, 64, "vbroadcastsd=19 vfmadd231pd=b8 vpblendmq=64 vpblendmw=66 vpbroadcastq=59 vpcompressq=8b<"],
  [2, 1, 1, 64, "vpcompressw=63< vpexpandq=89 vpexpandw=62 vpsllvq=47 vpsrlvq=45"],
  [2, 2, 0, 16, "vpmovdb=31< vpmovdw=33< vpmovqb=32< vpmovqd=35< vpmovqw=34< vpmovsdb=21< vpmovsdw=23< vpmovsqb=22<"],
  [2, 2, 0, 16, "vpmovsqd=25< vpmovsqw=24< vpmovswb=20< vpmovusdb=11< vpmovusdw=13< vpmovusqb=12< vpmovusqd=15<"],
  [2, 2, 0, 16, "vpmovusqw=14< vpmovuswb=10< vpmovwb=30<"],
  [2, 2, 0, 64, "vpmovb2m=29 vpmovd2m=39 vpmovm2b=28 vpmovm2d=38"],
  [2, 2, 1, 64, "vpmovm2q=38 vpmovm2w=28 vpmovq2m=39 vpmovw2m=29"],
  [3, 1, 0, 16, "vpternlogd=25"],
  [3, 1, 0, 32, "vpclmulqdq=44"],
  [3, 1, 0, 64, "vpalignr=0f vpcmpb=3f vpcmpd=1f vpcmpub=3e vpcmpud=1e vrndscaleps=08"],
  [3, 1, 1, 16, "vpternlogq=25"],
  [3, 1, 1, 64, "vextractf64x4=1b< vinsertf64x4=1a vpcmpq=1f vpcmpuq=1e vpcmpuw=3e vpcmpw=3f vrndscalepd=09"],
];

export const opcodes: ReadonlyMap<string, Opcode> = new Map(
  rows.flatMap(([map, prefix, wide, fromSize, codes]) =>
    Array.from(
      codes.matchAll(/(\S+)=(\w\w)(?:\.(\d))?(<?)/g),
      ([, name, code, extension, reversed]): [string, Opcode] => [
        name,
        {
          map,
          prefix,
          isWide: wide === 1,
          fromSize,
          code: Number.parseInt(code, 16),
          extension: extension === undefined ? null : Number(extension),
          isReversed: reversed !== "",
        },
      ],
    ),
  ),
);
