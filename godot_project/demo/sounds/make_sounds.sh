#!/usr/bin/env bash
# Remakes every sound in this folder. Needs espeak-ng and sox.
set -euo pipefail
cd "$(dirname "$0")"
tmp=$(mktemp -d)
trap 'rm -r "$tmp"' EXIT

# -R seeds the noise, so that a second run gives the same files.
sox() { command sox -R -V1 "$@"; }

# save NAME INPUT [EFFECT...]
save() { sox "$2" -r 22050 -c 1 -C 1 --comment "" "$1.ogg" gain -3 "${@:3}" norm -3; }

# part NAME SYNTH_ARGUMENTS...
part() { sox -r 44100 -c 1 -n "$tmp/$1.wav" synth "${@:2}" norm -6; }

# mix NAME "PART PART..." [EFFECT...]
mix() {
	local files=()
	for name in $2; do files+=("$tmp/$name.wav"); done
	sox -m "${files[@]}" "$tmp/mix.wav"
	save "$1" "$tmp/mix.wav" "${@:3}"
}

# bark NAME MOOD WORDS. The mood sets pitch, pace and strain, so it carries when the words do not.
bark() {
	local pitch pace range drive
	case $2 in
	bored) pitch=22 pace=135 range=medium drive=2 ;;
	puzzled) pitch=48 pace=150 range=x-high drive=3 ;;
	shouting) pitch=78 pace=185 range=x-high drive=16 ;;
	frightened) pitch=99 pace=200 range=x-high drive=8 ;;
	menacing) pitch=12 pace=145 range=high drive=9 ;;
	esac
	espeak-ng -m -v en-gb-x-gbclan+m3 -p $pitch -s $pace -w "$tmp/voice.wav" \
		"<prosody range='$range'>$3</prosody>"
	save "$1" "$tmp/voice.wav" gain -4 pitch -120 highpass 90 equalizer 220 1q 4 \
		equalizer 2600 1q 3 overdrive $drive lowpass 6000 pad 0 0.15 reverb 22 60 45
}

bark all_clear_1 bored "All quiet."
bark all_clear_2 bored "Just the wind."
bark all_clear_3 bored "Rats again."
bark huh_1 puzzled "Huh?"
bark huh_2 puzzled "Who's there?"
bark huh_3 puzzled "What was that?"
bark giving_up_1 bored "Long gone by now."
bark giving_up_2 bored "They don't pay me enough."
bark giving_up_3 bored "Bah. Forget it."
bark spotted_1 shouting "Stop! Thief!"
bark spotted_2 shouting "Oi! You there!"
bark spotted_3 shouting "Intruder!"
bark evidence_1 shouting "Someone's been here!"
bark evidence_2 shouting "Foul play! Look sharp!"
bark hurt_1 shouting "Ow! My head!"
bark hurt_2 shouting "You'll pay for that!"
bark lost_them_1 menacing "Where did you go?"
bark lost_them_2 menacing "Come out, come out."
bark lost_them_3 menacing "You can't hide for ever."
bark coming_1 shouting "On my way!"
bark coming_2 shouting "I'm coming!"
bark checking_1 menacing "What about in here?"
bark checking_2 menacing "Are you behind there?"
bark nothing_here_1 bored "Not here."
bark nothing_here_2 bored "Nobody."
bark unreachable_1 shouting "Come down from there!"
bark again_1 menacing "Again? Someone is playing games."
bark help_1 frightened "Help! A thief!"

part throat 1.5 sawtooth 620-1050 bend 0.7,-700,0.75
part rasp 1.5 square 655-1130 bend 0.7,-800,0.75
part breath 1.5 pinknoise bandpass 2400 1q
mix scream "throat rasp breath" equalizer 1100 2q 9 equalizer 2900 2q 9 tremolo 31 45 \
	overdrive 12 fade q 0.08 1.5 0.5 pad 0 0.5 reverb 60

# beast NAME SECONDS PITCHES FLUTTER
beast() {
	part chest "$2" sawtooth "$3" tremolo "$4" 70
	part wheeze "$2" pinknoise bandpass 900 1q
	mix "$1" "chest wheeze" equalizer 520 2q 10 overdrive 14 lowpass 2600 fade q 0.08 "$2" 0.3 \
		pad 0 0.3 reverb 40
}
beast growl_1 0.7 70-105 24
beast growl_2 0.8 85-120 19
beast snarl_1 0.9 210-110 34
beast snarl_2 0.8 170-240 41
beast moan 1.3 120-68 6

# A hummed tune, as FREQUENCY:SECONDS. It ends in a rest, which hides the loop's seam.
notes=()
for note in 110:.5 131:.25 147:.5 165:.75 147:.25 131:.5 147:.9 131:.5 110:.25 98:.5 110:1.1; do
	part "hum${#notes[@]}" "${note#*:}" sawtooth "${note%:*}" fade h 0.07 "${note#*:}" 0.1
	notes+=("$tmp/hum${#notes[@]}.wav")
done
sox "${notes[@]}" "$tmp/tune.wav"
save idle_hum "$tmp/tune.wav" lowpass 420 equalizer 260 2q 8 tremolo 5.5 22 pad 0 2 reverb 20

part motor 2 sawtooth 140 lowpass 900
part gears 2 square 420 tremolo 24 70 lowpass 1400
mix camera_whirr "motor gears"
part alarm 0.3 square 700-1250 lowpass 3000 fade 0.01 0.3 0.03 pad 0 0.1 repeat 3
save camera_alarm "$tmp/alarm.wav" reverb 30

# A bell's overtones are not whole multiples of its note.
for tone in 520 1050 1250 1570 2120; do
	part "bell$tone" 0.55 sine $tone fade l 0.002 0.55 0.54 repeat 5
done
mix bell "bell520 bell1050 bell1250 bell1570 bell2120" pad 0 0.8 reverb 70

for take in 1 2 3; do
	part heel 0.12 sine $((105 + take * 14))-55 fade l 0.002 0.12 0.11
	part grit 0.14 pinknoise bandpass $((700 + take * 260)) 1q fade l 0.004 0.14 0.13
	mix footstep_$take "heel grit"
done

part whoosh 0.25 pinknoise bandpass 1300 2q fade h 0.1 0.25 0.15
save throw "$tmp/whoosh.wav"
part clack 0.08 sine 1900-1300 fade l 0 0.08 0.075
part chip 0.06 whitenoise highpass 1500 fade l 0 0.06 0.055
mix stone "clack chip" pad 0 0.5 echo 1 0.8 170 0.5 280 0.3 340 0.15 reverb 35

part creak 0.55 sawtooth 190-330 tremolo 38 90 bandpass 900 2q fade 0.08 0.55 0.2
part latch 0.15 sine 170-70 fade l 0 0.15 0.14
mix door "creak latch" pad 0 0.2 reverb 35
part click 0.03 square 1500-500 fade l 0 0.03 0.028 pad 0 0.1
save switch "$tmp/click.wav" echo 1 0.8 55 0.6
part bonk 0.25 sine 260-60 fade l 0 0.25 0.24
part slump 0.4 brownnoise lowpass 400 fade l 0.01 0.4 0.38 pad 0.4
mix take_down "bonk slump"

# sting NAME SECONDS_BETWEEN_NOTES NOTE...
sting() {
	local parts="" index=0
	for note in "${@:3}"; do
		part "note$index" 1.6 pluck "$note" fade 0 1.6 0.9 pad "$(LC_ALL=C awk "BEGIN { print $index * $2 }")"
		parts+=" note$index"
		index=$((index + 1))
	done
	mix "$1" "$parts" pad 0 0.4 reverb 55
}
sting loot 0.07 E5 A5 B5 E6 A6
sting win 0.13 A3 C4 E4 A4 E4 A4 C#5 E5
sting lose 0.24 E3 D#3 D3 C#3 A2

part wind 12 brownnoise lowpass 380 tremolo 0.1667 55 fade 0.03 12 0.03
part near_cricket 0.14 sine 4300 tremolo 28 100 fade 0.02 0.14 0.03 pad 0 0.61 repeat 15
part far_cricket 0.3 sine 3700 tremolo 22 100 fade 0.05 0.3 0.1 pad 0.4 0.5 repeat 9
sox -m "$tmp/wind.wav" -v 0.05 "$tmp/near_cricket.wav" -v 0.025 "$tmp/far_cricket.wav" "$tmp/night.wav"
save night "$tmp/night.wav"
