# A tuning file of format 1.
rules:
  - match: .*_pad
    material: {friction: 0.6}
    newton:
      collision: {time_constant: 0.008}
    physx:
      collision: {contact_offset: 0.002, rest_offset: 0.0005}

  - match: \w+_left_knuckle_joint
    drive: {max_torque: 10}

  - match: block
    optional: true
    mass: {center: [0, 0, 0.01]}

  - newton:
      solver: {impratio: 20}
    physx:
      solver: {contacts_last: false}
